// Whether a path is one that the plan writes, under any of the names that links give it.
#pragma once

#include <map>
#include <mutex>

#include "plan/plan.hpp"

namespace shaderc_cook {

/// Does its work on first use, which most cooks never come to. Safe to use from several threads.
class PlannedPaths {
public:
    explicit PlannedPaths(const Plan& plan) : plan_(plan) {}

    [[nodiscard]] bool contains(const std::string& path);

    /// Also through links.
    [[nodiscard]] bool reaches(const std::string& path);

    /// An error if links make this output the same file as another.
    [[nodiscard]] MaybeError refuse_shared_file(const std::string& output);

private:
    const std::vector<std::string>& sorted();
    const std::multimap<std::string, std::string_view>& by_real_path();

    const Plan& plan_;
    std::once_flag is_sorted_;
    std::vector<std::string> sorted_;
    std::once_flag is_resolved_;
    std::multimap<std::string, std::string_view> by_real_path_;
};

}  // namespace shaderc_cook
