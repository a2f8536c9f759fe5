// The merged interface of a pipeline's stages, as `NAME.program.json` stores it. shaderc_cook/link.hpp makes one.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "shaderc_cook/layout.hpp"
#include "shaderc_cook/reflection.hpp"
#include "shaderc_cook/result.hpp"

namespace shaderc_cook {

inline constexpr std::string_view program_suffix = ".program.json";

/// A declaration and the stages that make it.
template <class T>
struct InStages {
    T value{};
    std::vector<Stage> stages{};
};

template <class T>
auto order_key(const InStages<T>& declared) {
    return order_key(declared.value);
}

template <class T>
inline constexpr auto fields<InStages<T>> =
    field_list(embedded(&InStages<T>::value), unordered("stages", &InStages<T>::stages));

struct ProgramModule {
    Stage stage = Stage::vertex;
    std::string entry_point{};
    std::uint64_t stable_hash = 0;  ///< What the module's sidecar must say.
    std::string file{};             ///< From the program file's folder.
};

inline auto order_key(const ProgramModule& module) { return std::tie(module.stage, module.stable_hash, module.file); }

template <>
inline constexpr auto fields<ProgramModule> =
    field_list(field("stage", &ProgramModule::stage), field("entryPoint", &ProgramModule::entry_point),
               field("stableHash", &ProgramModule::stable_hash), field("file", &ProgramModule::file).unhashed());

/// `VkRayTracingShaderGroupTypeKHR`.
enum class GroupType : std::uint8_t { general, triangles_hit, procedural_hit };

template <>
inline constexpr auto enum_names<GroupType> = name_list("general", "triangles_hit", "procedural_hit");

/// One record of a shader binding table. The numbers are positions in `Program::modules`.
struct ShaderGroup {
    GroupType type = GroupType::general;
    std::optional<std::uint32_t> general{};  ///< A raygen, miss or callable stage.
    std::optional<std::uint32_t> closest_hit{};
    std::optional<std::uint32_t> any_hit{};
    std::optional<std::uint32_t> intersection{};
};

template <>
inline constexpr auto fields<ShaderGroup> =
    field_list(field("type", &ShaderGroup::type), field("general", &ShaderGroup::general).sparse(),
               field("closestHit", &ShaderGroup::closest_hit).sparse(), field("anyHit", &ShaderGroup::any_hit).sparse(),
               field("intersection", &ShaderGroup::intersection).sparse());

struct Program {
    std::uint64_t stable_hash = 0;           ///< `stable_hash(*this)`
    std::uint64_t pipeline_layout_hash = 0;  ///< `stable_hash(layout)`
    std::vector<ProgramModule> modules{};    ///< By stage, except that ray tracing stages stay as they were listed.
    std::vector<InStages<Resource>> resources{};
    std::vector<InStages<InlineBlock>> push_constants{};
    std::vector<InStages<SpecConstant>> spec_constants{};
    PipelineLayout layout{};
    std::vector<Variable> vertex_inputs{};
    std::vector<Variable> fragment_outputs{};
    std::vector<ShaderGroup> groups{};
};

template <>
inline constexpr auto fields<Program> = field_list(
    field("stableHash", &Program::stable_hash).unhashed(),
    field("pipelineLayoutHash", &Program::pipeline_layout_hash).unhashed(), field("modules", &Program::modules),
    unordered("resources", &Program::resources), unordered("pushConstants", &Program::push_constants),
    unordered("specConstants", &Program::spec_constants), embedded(&Program::layout),
    unordered("vertexInputs", &Program::vertex_inputs), unordered("fragmentOutputs", &Program::fragment_outputs),
    field("groups", &Program::groups).added());

/// Normalizes the lists and recomputes every hash. Call it after editing a program by hand.
Program rehashed(Program program);

std::string to_json(const Program& program);

/// Reads a program file and recomputes its hashes. `file` only labels errors.
Loaded<Program> parse_program(std::string_view json, std::string_view file = {});
Loaded<Program> load_program(const std::filesystem::path& path);

}  // namespace shaderc_cook
