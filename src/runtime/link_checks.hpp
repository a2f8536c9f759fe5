// The mismatches that stop stages from forming one pipeline. Each check appends what it finds to `errors`.
#pragma once

#include <span>
#include <vector>

#include "shaderc_cook/link.hpp"

namespace shaderc_cook {

/// Whether these kinds of stage make a pipeline at all.
void check_stage_set(std::span<const LinkInput> stages, std::vector<Diagnostic>& errors);

/// Whether each stage feeds the next. `stages` are in pipeline order and have passed `check_stage_set`.
void check_stage_interfaces(std::span<const LinkInput> stages, LinkOptions options, std::vector<Diagnostic>& errors);

/// Whether the declarations of each binding, and of push constants, agree.
void check_declarations(std::span<const LinkInput> stages, std::vector<Diagnostic>& errors);

/// Whether two members hold the same data in the same place, down to the names of nested members.
bool same_layout(const Member& a, const Member& b);

}  // namespace shaderc_cook
