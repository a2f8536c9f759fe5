#include "runtime/program_outline.hpp"

#include <algorithm>

#include "shaderc_cook/cpp_hash.hpp"

namespace shaderc_cook {

ProgramOutline::ProgramOutline(const StoredProgram& stored)
    : stable(stored.program.stable_hash), layout(stored.program.pipeline_layout_hash), cpp(cpp_hash(stored)) {
    const Program& program = stored.program;
    for (const StoredStage& stage : stored.stages) code.push_back(stage.sidecar ? stage.sidecar->spirv_hash : 0);
    const auto add = [&](const char* kind, const std::string& name, std::uint32_t first, std::uint32_t second) {
        if (!name.empty()) places[kind + name].emplace(first, second);
    };
    for (const auto& [resource, stages] : program.resources)
        add("binding ", resource.name, resource.set, resource.binding);
    for (const auto& [constant, stages] : program.spec_constants) add("constant ", constant.name, constant.id, 0);
    for (const Variable& input : program.vertex_inputs) add("input ", input.name, input.location, input.component);
    for (const Variable& output : program.fragment_outputs)
        add("output ", output.name, output.location, output.component);
}

Reload reload_between(const ProgramOutline& before, const ProgramOutline& after, StoredProgram stored) {
    const bool has_name_moved = std::ranges::any_of(after.places, [&](const auto& named) {
        const auto old = before.places.find(named.first);
        return old != before.places.end() && old->second != named.second;
    });
    return {std::move(stored), before.code != after.code, before.stable != after.stable, before.layout != after.layout,
            before.cpp != after.cpp || has_name_moved};
}

}  // namespace shaderc_cook
