// How a disk that ignores letter case really spells a name.
#pragma once

#include <map>
#include <optional>
#include <string>

namespace shaderc_cook {

/// Lists each folder once, so it is for as long as names are taken not to change.
class DiskNames {
public:
    /// The last step of this path as the disk has it, if the path exists and spells that step otherwise.
    const std::optional<std::string>& other_spelling(const std::string& path);

    /// The path with that last step.
    std::string as_on_disk(const std::string& path);

private:
    std::map<std::string, std::optional<std::string>> spellings_;
    std::map<std::string, std::map<std::string, std::string>> listings_;  ///< Names by their folded form, by folder.
};

}  // namespace shaderc_cook
