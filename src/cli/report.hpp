// `--report`. docs/cli.md describes it.
#pragma once

#include <string>

#include "cli/console.hpp"
#include "cook/outcome.hpp"

namespace shaderc_cook {

struct Summary {
    bool succeeded = true;
    std::uint32_t total = 0;  ///< These six count stages.
    std::uint32_t cooked = 0;
    std::uint32_t cached = 0;
    std::uint32_t remote = 0;  ///< Of the cached.
    std::uint32_t skipped = 0;
    std::uint32_t failed = 0;
    std::uint32_t removed = 0;
    bool code_changed = false;
    bool interface_changed = false;
    bool layout_changed = false;
    std::vector<TargetEnv> targets{};
    WorkDone work{};
    double seconds = 0;
};

template <>
inline constexpr auto fields<Summary> =
    field_list(field("succeeded", &Summary::succeeded), field("total", &Summary::total),
               field("cooked", &Summary::cooked), field("cached", &Summary::cached), field("remote", &Summary::remote),
               field("skipped", &Summary::skipped), field("failed", &Summary::failed),
               field("removed", &Summary::removed), field("codeChanged", &Summary::code_changed),
               field("interfaceChanged", &Summary::interface_changed), field("layoutChanged", &Summary::layout_changed),
               field("targets", &Summary::targets), embedded(&Summary::work), field("seconds", &Summary::seconds));

Summary summary_of(const CookResult& result);

/// With paths as the console shows them, and a final newline.
std::string report_json(const CookResult& result, const Console& console, bool on_one_line);

}  // namespace shaderc_cook
