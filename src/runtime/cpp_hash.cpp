#include "shaderc_cook/cpp_hash.hpp"

#include "runtime/bindings.hpp"
#include "shaderc_cook/stable_hash.hpp"

namespace shaderc_cook {
namespace {

/// Their names stay, since two members of one type could otherwise trade places unseen.
void strip(std::vector<Member>& members) {
    for (Member& member : members) {
        member.array.spec.clear();
        member.access = Access::read_write;
        member.type_name.clear();
        strip(member.members);
    }
}

void strip(BufferLayout& block) {
    block.name.clear();
    strip(block.members);
}

void strip(Resource& resource) {
    resource.name.clear();
    resource.array.spec.clear();
    resource.access = Access::read_write;
    if (resource.buffer) strip(*resource.buffer);
}

void strip(InlineBlock& block) {
    block.name.clear();
    strip(block.buffer);
}

void strip(Variable& variable) {
    variable.name.clear();
    variable.array.spec.clear();
}

void strip(SpecConstant& constant) { constant = {{}, constant.id, constant.type}; }

/// Adds each stripped, and each distinct one once.
template <class T>
void add_stripped(std::vector<T>& kept, std::vector<T> declared) {
    for (T& one : declared) {
        strip(one);
        add_unique(kept, one);
    }
}

void add_what_cpp_sees(Reflection& seen, const Reflection& stage) {
    // Of a task and a mesh stage, the engine dispatches the first.
    if (!seen.workgroup_size) seen.workgroup_size = stage.workgroup_size;
    add_stripped(seen.resources, stage.resources);
    add_stripped(seen.push_constants, stage.push_constants);
    add_stripped(seen.spec_constants, stage.spec_constants);
    add_stripped(seen.pointees, stage.pointees);
    add_stripped(seen.shader_records, stage.shader_records);
    if (stage.stage == Stage::vertex) add_stripped(seen.inputs, stage.inputs);
    if (stage.stage == Stage::fragment) add_stripped(seen.outputs, stage.outputs);
}

}  // namespace

std::uint64_t cpp_hash(const Reflection& stage) {
    Reflection seen{stage.stage};
    add_what_cpp_sees(seen, stage);
    return stable_hash(seen);
}

std::uint64_t cpp_hash(const Program& program, std::span<const Reflection* const> stages) {
    Reflection seen;
    std::vector<Stage> kinds;
    for (const Reflection* stage : stages) {
        add_what_cpp_sees(seen, *stage);
        kinds.push_back(stage->stage);
    }
    // As the manifest has changed them.
    for (Resource& resource : seen.resources) {
        const Binding* binding = resource.set < program.layout.sets.size()
                                     ? binding_at(program.layout.sets[resource.set], resource.binding)
                                     : nullptr;
        if (binding == nullptr) continue;
        resource.array_count = binding->count;
        if (binding->type != DescriptorType::mutable_type) resource.type = binding->type;
    }
    return StableHasher{}.add(seen, kinds, program.layout.push_constant_ranges, program.groups).hash();
}

std::uint64_t cpp_hash(const StoredProgram& stored) {
    std::vector<const Reflection*> stages;
    for (const StoredStage& stage : stored.stages) {
        if (stage.sidecar) stages.push_back(&stage.sidecar->reflection);
    }
    return cpp_hash(stored.program, stages);
}

}  // namespace shaderc_cook
