#include "runtime/bindings.hpp"

#include <map>

#include "runtime/members.hpp"
#include "runtime/strings.hpp"
#include "shaderc_cook/stable_hash.hpp"

namespace shaderc_cook {

std::optional<DescriptorType> common_type(DescriptorType a, DescriptorType b) {
    const auto is_part_of_combined = [](DescriptorType type) {
        return type == DescriptorType::sampler || type == DescriptorType::sampled_image ||
               type == DescriptorType::combined_image_sampler;
    };
    if (a == b) return a;
    if (is_part_of_combined(a) && is_part_of_combined(b)) return DescriptorType::combined_image_sampler;
    return std::nullopt;
}

bool serves(const Binding& binding, DescriptorType declared) {
    const auto takes_it = [&](DescriptorType type) {
        if (type == DescriptorType::uniform_buffer_dynamic && declared == DescriptorType::uniform_buffer) return true;
        if (type == DescriptorType::storage_buffer_dynamic && declared == DescriptorType::storage_buffer) return true;
        return common_type(type, declared) == type;
    };
    return takes_it(binding.type) || std::ranges::any_of(binding.mutable_types, takes_it);
}

bool widen(Binding& binding, const Binding& other) {
    auto type = common_type(binding.type, other.type);
    if ((!binding.mutable_types.empty() && serves(binding, other.type)) ||
        (!other.mutable_types.empty() && serves(other, binding.type)))
        type = DescriptorType::mutable_type;
    if (!type) return false;
    if (binding.immutable_samplers.empty()) binding.immutable_samplers = other.immutable_samplers;
    if (!other.immutable_samplers.empty() && other.immutable_samplers != binding.immutable_samplers) return false;
    binding.type = *type;
    // 0 is unbounded.
    binding.count = binding.count == 0 || other.count == 0 ? 0 : std::max(binding.count, other.count);
    add_all(binding.stages, other.stages);
    add_all(binding.flags, other.flags);
    add_all(binding.mutable_types, other.mutable_types);
    return true;
}

void widen(PushConstantRange& range, const PushConstantRange& other) {
    const std::uint32_t end = std::max(range.offset + range.size, other.offset + other.size);
    range.offset = std::min(range.offset, other.offset);
    range.size = end - range.offset;
    add_all(range.stages, other.stages);
}

void widen(std::optional<PushConstantRange>& range, std::span<const PushConstantRange> others) {
    for (const PushConstantRange& other : others) {
        if (!range) range = other;
        widen(*range, other);
    }
}

PushConstantRange push_range_of(const InlineBlock& block) {
    const std::uint32_t start = block.offset / 4 * 4;
    return {start, round_up(block.offset + block.size, 4U) - start};
}

std::optional<PushConstantRange> push_range_of(const Reflection& stage) {
    std::optional<PushConstantRange> range;
    for (const InlineBlock& block : stage.push_constants) {
        if (block.size == 0) continue;
        PushConstantRange own = push_range_of(block);
        own.stages = {stage.stage};
        widen(range, {&own, 1});
    }
    return range;
}

const Binding* binding_at(const SetLayout& set, std::uint32_t binding) {
    const auto found = std::ranges::find_if(set.bindings, [&](const Binding& b) { return b.binding == binding; });
    return found == set.bindings.end() ? nullptr : &*found;
}

std::vector<const Resource*> resources_on(const Program& program, std::uint32_t set, std::uint32_t binding) {
    std::vector<const Resource*> found;
    for (const auto& [resource, stages] : program.resources) {
        if (resource.set == set && resource.binding == binding) found.push_back(&resource);
    }
    return found;
}

std::string name_with_stage(const Resource& resource, const std::vector<Stage>& stages) {
    return stages.empty() ? resource.name : concat(resource.name, '_', stages.front());
}

bool selects(const BindingOverride& change, const Resource& resource) {
    if (change.name.empty() && !change.binding) return false;
    const bool named = change.name.empty() || resource.name == change.name ||
                       (resource.buffer && resource.buffer->name == change.name);
    return named && change.set.value_or(change.name.empty() ? 0 : resource.set) == resource.set &&
           change.binding.value_or(resource.binding) == resource.binding;
}

SetLayout& set_at(PipelineLayout& layout, std::uint32_t set) {
    while (layout.sets.size() <= set) layout.sets.push_back({.set = static_cast<std::uint32_t>(layout.sets.size())});
    return layout.sets[set];
}

std::uint64_t layout_hash(const Reflection& stage) {
    StableHasher hasher;
    std::map<std::pair<std::uint32_t, std::uint32_t>, Binding> bindings;
    for (const Resource& resource : stage.resources) {
        const Binding own{resource.binding, resource.type, resource.array_count, {stage.stage}};
        // A conflict is the linker's to report. Here it only has to count.
        if (!widen(bindings.try_emplace({resource.set, resource.binding}, own).first->second, own)) hasher.add(own);
    }
    for (const auto& [slot, binding] : bindings) hasher.add(slot.first, binding);
    return hasher.add(push_range_of(stage)).hash();
}

}  // namespace shaderc_cook
