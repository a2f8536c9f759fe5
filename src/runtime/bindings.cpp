#include "runtime/bindings.hpp"

#include <map>

#include "runtime/members.hpp"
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

bool widen(Binding& binding, const Binding& other) {
    const auto type = common_type(binding.type, other.type);
    if (!type) return false;
    binding.type = *type;
    binding.count =
        binding.count == 0 || other.count == 0 ? 0 : std::max(binding.count, other.count);  // 0 is unbounded.
    for (const Stage stage : other.stages) add_unique(binding.stages, stage);
    for (const BindingFlag flag : other.flags) add_unique(binding.flags, flag);
    return true;
}

void widen(PushConstantRange& range, const PushConstantRange& other) {
    const std::uint32_t end = std::max(range.offset + range.size, other.offset + other.size);
    range.offset = std::min(range.offset, other.offset);
    range.size = end - range.offset;
    for (const Stage stage : other.stages) add_unique(range.stages, stage);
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
        if (!range) range = own;
        widen(*range, own);
    }
    return range;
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
