// Everything that shapes a stage's outputs, apart from the files it reads. docs/cli.md describes each option.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "shaderc_cook/permutations.hpp"
#include "shaderc_cook/reflection.hpp"

namespace shaderc_cook {

enum class TargetEnv : std::uint8_t { vulkan_1_0, vulkan_1_1, vulkan_1_2, vulkan_1_3, vulkan_1_4 };
enum class SpirvVersion : std::uint8_t { v1_0, v1_1, v1_2, v1_3, v1_4, v1_5, v1_6 };
enum class Optimization : std::uint8_t { none, performance, size };
enum class DebugInfo : std::uint8_t { none, source, nonsemantic };
enum class Warnings : std::uint8_t { show, ignore, error };

template <>
inline constexpr auto enum_names<TargetEnv> =
    name_list("vulkan1.0", "vulkan1.1", "vulkan1.2", "vulkan1.3", "vulkan1.4");
template <>
inline constexpr auto enum_names<SpirvVersion> =
    name_list("spv1.0", "spv1.1", "spv1.2", "spv1.3", "spv1.4", "spv1.5", "spv1.6");
template <>
inline constexpr auto enum_names<Optimization> = name_list("none", "performance", "size");
template <>
inline constexpr auto enum_names<DebugInfo> = name_list("none", "source", "nonsemantic");
template <>
inline constexpr auto enum_names<Warnings> = name_list("show", "ignore", "error");

/// One of glslang's, such as "MaxDrawBuffers".
struct ResourceLimit {
    std::string name{};
    std::int32_t value = 0;
};

template <>
inline constexpr auto fields<ResourceLimit> =
    field_list(field("name", &ResourceLimit::name), field("value", &ResourceLimit::value));

/// The keys in the field list are also the manifest's.
struct CompileOptions {
    std::optional<Stage> stage{};  ///< Beats `#pragma shader_stage`, which beats the file name.
    TargetEnv target_env = TargetEnv::vulkan_1_2;
    std::optional<SpirvVersion> target_spv{};
    Optimization optimize = Optimization::none;
    DebugInfo debug = DebugInfo::none;
    Warnings warnings = Warnings::show;
    bool validate = true;
    bool reflect = true;
    std::vector<Define> defines{};
    std::vector<std::string> include_dirs{};  ///< Searched in this order.
    std::vector<std::string> pre_include{};   ///< Files that are read before the source, after the defines.
    std::string standard{};                   ///< Such as "450" or "310es". It beats `#version`.
    std::vector<ResourceLimit> limits{};      ///< The last one for a name counts.
    bool auto_bind_uniforms = false;
    bool auto_map_locations = false;
    bool invert_y = false;
    bool nan_clamp = false;
    bool preserve_bindings = false;

    [[nodiscard]] SpirvVersion spirv_version() const;

    /// Sets a define, or removes it if there is no value. It keeps `defines` sorted, with each name once.
    void define(const std::string& name, const std::optional<std::string>& value);
};

template <>
inline constexpr auto fields<CompileOptions> = field_list(
    field("stage", &CompileOptions::stage), field("targetEnv", &CompileOptions::target_env),
    field("targetSpv", &CompileOptions::target_spv), field("optimize", &CompileOptions::optimize),
    field("debug", &CompileOptions::debug), field("warnings", &CompileOptions::warnings),
    field("validate", &CompileOptions::validate), field("reflect", &CompileOptions::reflect),
    field("defines", &CompileOptions::defines), field("includeDirs", &CompileOptions::include_dirs),
    field("preInclude", &CompileOptions::pre_include), field("std", &CompileOptions::standard),
    field("limits", &CompileOptions::limits), field("autoBindUniforms", &CompileOptions::auto_bind_uniforms),
    field("autoMapLocations", &CompileOptions::auto_map_locations), field("invertY", &CompileOptions::invert_y),
    field("nanClamp", &CompileOptions::nan_clamp), field("preserveBindings", &CompileOptions::preserve_bindings));

}  // namespace shaderc_cook
