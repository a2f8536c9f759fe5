// Which sources a program means by a name.
#pragma once

#include <unordered_map>

#include "plan/plan.hpp"

namespace shaderc_cook {

/// The errors have only a message.
class SourceFinder {
public:
    explicit SourceFinder(const Plan& plan);

    /// The source at this path from the manifest's folder, or else all that a rule's pattern would match. There is at
    /// least one.
    Result<std::vector<const PlannedSource*>> all(const std::string& pattern);

    /// The same, where several are a mistake.
    Result<const PlannedSource*> one(const std::string& pattern);

    /// As the manifest would spell it.
    [[nodiscard]] std::string shown(const PlannedSource& source) const;

private:
    std::vector<const PlannedSource*> with_plain_name(const std::string& name);

    const Plan& plan_;
    std::unordered_map<std::string_view, const PlannedSource*> by_path_;
    std::unordered_map<std::string, std::vector<const PlannedSource*>>
        by_name_;  ///< In lower case. Filled on first use.
};

/// "a, b, c and 7 more".
std::string some_of(const std::vector<std::string>& names);

}  // namespace shaderc_cook
