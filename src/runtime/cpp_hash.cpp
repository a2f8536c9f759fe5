#include "shaderc_cook/cpp_hash.hpp"

#include <map>
#include <set>
#include <utility>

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
    if (resource.type == DescriptorType::sampler || resource.type == DescriptorType::sampled_image ||
        resource.type == DescriptorType::combined_image_sampler)
        resource.name.clear();
    resource.array.spec.clear();
    resource.access = Access::read_write;
    if (resource.buffer) strip(*resource.buffer);
}

void strip(InlineBlock& block) {
    block.name.clear();
    strip(block.buffer);
}

void strip(Variable& variable) { variable.array.spec.clear(); }

void strip(SpecConstant& constant) { constant = {constant.name, constant.id, constant.type}; }

/// Adds each stripped, and each distinct one once.
template <class T>
void add_stripped(std::vector<T>& kept, std::vector<T> declared) {
    for (T& one : declared) {
        strip(one);
        add_unique(kept, one);
    }
}

void add_what_cpp_sees(Reflection& seen, const Reflection& stage) {
    if (!seen.workgroup_size) {  // Of a task and a mesh stage, the engine dispatches the first.
        seen.workgroup_size = stage.workgroup_size;
        seen.workgroup_size_spec = stage.workgroup_size_spec;
    }
    add_stripped(seen.resources, stage.resources);
    add_stripped(seen.push_constants, stage.push_constants);
    add_stripped(seen.spec_constants, stage.spec_constants);
    add_stripped(seen.pointees, stage.pointees);
    add_stripped(seen.shader_records, stage.shader_records);
    if (stage.stage == Stage::vertex) add_stripped(seen.inputs, stage.inputs);
    if (stage.stage == Stage::fragment) add_stripped(seen.outputs, stage.outputs);
}

using Place = std::pair<std::uint32_t, std::uint32_t>;

Place take_place(Resource& one) { return {std::exchange(one.set, 0), std::exchange(one.binding, 0)}; }
Place take_place(Variable& one) { return {std::exchange(one.location, 0), std::exchange(one.component, 0)}; }
Place take_place(SpecConstant& one) { return {std::exchange(one.id, 0), 0}; }

/// A name counts only where it alone tells two declarations apart, which could otherwise trade places unseen.
template <class T>
void drop_needless_names(std::vector<T>& declared) {
    std::vector<std::uint64_t> shapes;
    std::map<std::uint64_t, std::set<Place>> places;
    for (T shape : declared) {
        shape.name.clear();
        const Place place = take_place(shape);
        places[shapes.emplace_back(stable_hash(shape))].insert(place);
    }
    std::vector<T> all = std::exchange(declared, {});
    for (std::size_t i = 0; i < all.size(); ++i) {
        if (places[shapes[i]].size() == 1) all[i].name.clear();
        add_unique(declared, all[i]);
    }
}

Reflection without_needless_names(Reflection seen) {
    drop_needless_names(seen.resources);
    drop_needless_names(seen.spec_constants);
    drop_needless_names(seen.inputs);
    drop_needless_names(seen.outputs);
    return seen;
}

}  // namespace

std::uint64_t cpp_hash(const Reflection& stage) {
    Reflection seen{stage.stage};
    add_what_cpp_sees(seen, stage);
    return stable_hash(without_needless_names(std::move(seen)));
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
    return StableHasher{}
        .add(without_needless_names(std::move(seen)), kinds, program.layout.push_constant_ranges, program.groups)
        .hash();
}

std::uint64_t cpp_hash(const StoredProgram& stored) {
    std::vector<const Reflection*> stages;
    for (const StoredStage& stage : stored.stages) {
        if (stage.sidecar) stages.push_back(&stage.sidecar->reflection);
    }
    return cpp_hash(stored.program, stages);
}

}  // namespace shaderc_cook
