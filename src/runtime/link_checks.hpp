// What stops stages from forming one pipeline, or may. Each check appends its errors and warnings to `found`.
#pragma once

#include <set>
#include <span>
#include <vector>

#include "shaderc_cook/link.hpp"

namespace shaderc_cook {

bool can_share_pipeline(Stage a, Stage b);

/// Each is a set and a binding.
using BindingPlaces = std::set<std::pair<std::uint32_t, std::uint32_t>>;

/// Whether these kinds of stage make a pipeline at all.
void check_stage_set(std::span<const LinkInput> stages, std::vector<Diagnostic>& found);

/// Whether each stage feeds the next. `stages` are in pipeline order and have passed `check_stage_set`.
void check_stage_interfaces(std::span<const LinkInput> stages, LinkOptions options, std::vector<Diagnostic>& found);

/// Whether the primitives and built-ins of each stage suit the next. `stages` are as above.
void check_linkage(std::span<const LinkInput> stages, std::vector<Diagnostic>& found);

/// Whether the declarations of each binding, push constant block and pointee agree.
void check_declarations(std::span<const LinkInput> stages, const BindingPlaces& mutables,
                        std::vector<Diagnostic>& found);

}  // namespace shaderc_cook
