// What follows from compile options, and how users spell them.
#pragma once

#include <string_view>

#include "shaderc_cook/compile_options.hpp"

namespace shaderc_cook {

/// Without the warnings, or with them as errors, if the policy says so.
std::vector<Diagnostic> under_policy(std::vector<Diagnostic> diagnostics, Warnings policy);

/// Whether a stage that was cooked so can only run on Vulkan 1.3 or later. Its pipeline then has 1.3's rules.
inline bool needs_vulkan_1_3(TargetEnv target, SpirvVersion spirv) {
    return target >= TargetEnv::vulkan_1_3 || spirv >= SpirvVersion::v1_6;
}

/// Whether this can become one `#define` line.
Result<void> check_define(std::string_view name, std::string_view value);

/// By `Stage`.
inline constexpr auto stage_extensions = name_list("vert", "tesc", "tese", "geom", "frag", "comp", "task", "mesh",
                                                   "rgen", "rint", "rahit", "rchit", "rmiss", "rcall");

/// Takes a sidecar's name for a stage, its file extension, or glslc's name.
std::optional<Stage> parse_stage(std::string_view name);

/// For `x.vert` and `x.vert.glsl`, in any letter case.
std::optional<Stage> stage_of_file(std::string_view file_name);

std::string_view without_glsl_extension(std::string_view file_name);

}  // namespace shaderc_cook
