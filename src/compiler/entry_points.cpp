#include "compiler/entry_points.hpp"

#include <spirv.hpp>

#include "compiler/instructions.hpp"

namespace shaderc_cook {

Stage stage_of_model(std::uint32_t model) {
    switch (model) {
        case spv::ExecutionModelVertex:
            return Stage::vertex;
        case spv::ExecutionModelTessellationControl:
            return Stage::tess_control;
        case spv::ExecutionModelTessellationEvaluation:
            return Stage::tess_evaluation;
        case spv::ExecutionModelGeometry:
            return Stage::geometry;
        case spv::ExecutionModelFragment:
            return Stage::fragment;
        case spv::ExecutionModelGLCompute:
            return Stage::compute;
        case spv::ExecutionModelTaskNV:
        case spv::ExecutionModelTaskEXT:
            return Stage::task;
        case spv::ExecutionModelMeshNV:
        case spv::ExecutionModelMeshEXT:
            return Stage::mesh;
        case spv::ExecutionModelRayGenerationKHR:
            return Stage::raygen;
        case spv::ExecutionModelIntersectionKHR:
            return Stage::intersection;
        case spv::ExecutionModelAnyHitKHR:
            return Stage::any_hit;
        case spv::ExecutionModelClosestHitKHR:
            return Stage::closest_hit;
        case spv::ExecutionModelMissKHR:
            return Stage::miss;
        case spv::ExecutionModelCallableKHR:
            return Stage::callable;
        default:
            throw ModuleError("an entry point is not a Vulkan shader stage");
    }
}

std::optional<std::vector<EntryPoint>> entry_points_in(std::string_view head) {
    std::vector<EntryPoint> found;
    bool is_whole = false;
    try {
        for_each_instruction(host_words(head.substr(0, head.size() / 4 * 4)), [&](const Instruction& instruction) {
            const std::uint32_t opcode = instruction.opcode;
            if (opcode == spv::OpEntryPoint && instruction.words.size() > 3) {
                found.push_back({std::string(instruction.string_at(3)), stage_of_model(instruction.words[1])});
            } else {
                is_whole = !found.empty();
            }
            return !is_whole;
        });
    } catch (const ModuleError&) {
        return std::nullopt;  // Reflection says what is wrong, if more bytes do not mend it.
    }
    return is_whole ? std::optional(found) : std::nullopt;
}

}  // namespace shaderc_cook
