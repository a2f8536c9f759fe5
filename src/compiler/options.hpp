// What follows from compile options, and how users spell them.
#pragma once

#include <string_view>

#include "shaderc_cook/compile_options.hpp"
#include "shaderc_cook/sidecar.hpp"

namespace shaderc_cook {

/// Without the warnings, or with them as errors, if the policy says so.
std::vector<Diagnostic> under_policy(std::vector<Diagnostic> diagnostics, Warnings policy);

/// Whether a stage that was cooked so can only run on Vulkan 1.3 or later. Its pipeline then has 1.3's rules.
inline bool needs_vulkan_1_3(TargetEnv target, SpirvVersion spirv) {
    return target >= TargetEnv::vulkan_1_3 || spirv >= SpirvVersion::v1_6;
}

inline SpirvVersion spirv_version_in(const Usage& usage) {
    return enum_from_name<SpirvVersion>("spv" + usage.spirv_version).value_or(SpirvVersion::v1_6);
}

/// Whether this can become one `#define` line.
Result<void> check_define(std::string_view name, std::string_view value);

Result<void> check_standard(std::string_view standard);

/// What `#version` would say for it: "310 es" for "310es".
std::string version_of_standard(std::string_view standard);

/// The text of `-flimit`: names, each followed by a whole number.
Result<std::vector<ResourceLimit>> parse_limits(std::string_view text);

Result<void> check_limit(const ResourceLimit& limit);

/// What to tell someone who brings HLSL or Slang.
inline constexpr std::string_view foreign_route =
    "compile it to SPIR-V first, as in `dxc -spirv` or `slangc -target spirv`, and name the .spv file as a source";

/// By `Stage`.
inline constexpr auto stage_extensions = name_list("vert", "tesc", "tese", "geom", "frag", "comp", "task", "mesh",
                                                   "rgen", "rint", "rahit", "rchit", "rmiss", "rcall");

/// Takes a sidecar's name for a stage, its file extension, or glslc's name.
std::optional<Stage> parse_stage(std::string_view name);

/// For `x.vert` and `x.vert.glsl`, in any letter case.
std::optional<Stage> stage_of_file(std::string_view file_name);

std::string_view without_glsl_extension(std::string_view file_name);

}  // namespace shaderc_cook
