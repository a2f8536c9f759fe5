// What a cook means to write, and whether a path is among that, under any of the names that links give it.
#pragma once

#include <functional>
#include <map>
#include <mutex>
#include <set>

#include "outputs/record.hpp"

namespace shaderc_cook {

struct OutputPlan {
    std::string root{};
    bool is_beside_sources = false;
    bool is_shared = false;       ///< Others cook into this folder too.
    std::vector<Owner> owners{};  ///< Sorted.
    std::vector<std::string> source_folders{};
    std::vector<std::string> bare_modules{};  ///< Those that get no sidecar.
    std::function<std::vector<std::string>()> all_paths{};
    std::set<std::string>
        source_modules{};  ///< Foreign modules among the outputs. They are in `all_paths` too, but never ours.

    [[nodiscard]] bool owns(Owner owner) const { return std::binary_search(owners.begin(), owners.end(), owner); }
};

/// Does its work on first use, which most cooks never come to. Safe to use from several threads.
class PlannedPaths {
public:
    explicit PlannedPaths(OutputPlan plan) : plan_(std::move(plan)) {}

    [[nodiscard]] const OutputPlan& plan() const { return plan_; }
    const std::vector<std::string>& sorted();

    [[nodiscard]] bool contains(const std::string& path);

    /// The planned path that differs from this one only in letter case, if the disk takes the two for one file.
    [[nodiscard]] const std::string* other_spelling_of(const std::string& path);

    /// Also through links, and in another letter case.
    [[nodiscard]] bool reaches(const std::string& path);

    /// Fails if links make this output the same file as another.
    Result<void> check_is_apart(const std::string& output);

private:
    const std::multimap<std::string, std::string_view>& by_real_path();

    const OutputPlan plan_;
    std::once_flag is_sorted_;
    std::vector<std::string> sorted_;
    std::once_flag is_folded_;
    std::map<std::string, const std::string*> by_folded_path_;
    std::once_flag is_resolved_;
    std::multimap<std::string, std::string_view> by_real_path_;
};

}  // namespace shaderc_cook
