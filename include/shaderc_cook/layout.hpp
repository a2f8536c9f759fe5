// Descriptor set and pipeline layouts as plain values. They hold what Vulkan's layouts hold: no names and no block
// contents. `stable_hash` of one is its key.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "shaderc_cook/reflection.hpp"

namespace shaderc_cook {

/// `VkDescriptorBindingFlagBits`, in the order of their bits.
enum class BindingFlag : std::uint8_t {
    update_after_bind,
    update_unused_while_pending,
    partially_bound,
    variable_descriptor_count,
};

template <>
inline constexpr auto enum_names<BindingFlag> =
    name_list("update_after_bind", "update_unused_while_pending", "partially_bound", "variable_descriptor_count");

struct Binding {
    std::uint32_t binding = 0;
    DescriptorType type = DescriptorType::sampler;
    std::uint32_t count = 1;  ///< 0 for a runtime-sized array that has not been given a capacity.
    std::vector<Stage> stages{};
    std::vector<BindingFlag> flags{};
    std::vector<std::string> immutable_samplers{};  ///< The engine's names: one for all elements, or one for each.
    std::vector<DescriptorType> mutable_types{};    ///< What a mutable binding may hold.
};

inline auto order_key(const Binding& binding) { return std::tie(binding.binding); }

template <>
inline constexpr auto fields<Binding> =
    field_list(field("binding", &Binding::binding), field("type", &Binding::type), field("count", &Binding::count),
               unordered("stages", &Binding::stages), unordered("flags", &Binding::flags).sparse(),
               field("immutableSamplers", &Binding::immutable_samplers).added(),
               unordered("mutable", &Binding::mutable_types).added());

/// `VkDescriptorSetLayoutCreateFlagBits`.
enum class SetFlag : std::uint8_t {
    push_descriptor,
    update_after_bind_pool,  ///< Implied by a binding that has `update_after_bind`.
    host_only_pool,
    descriptor_buffer,
    embedded_immutable_samplers,
    per_stage,
    indirect_bindable,
};

template <>
inline constexpr auto enum_names<SetFlag> =
    name_list("push_descriptor", "update_after_bind_pool", "host_only_pool", "descriptor_buffer",
              "embedded_immutable_samplers", "per_stage", "indirect_bindable");

struct SetLayout {
    std::uint32_t set = 0;
    std::uint64_t hash = 0;  ///< `stable_hash(*this)`, which covers all that follows.
    std::vector<Binding> bindings{};
    std::vector<SetFlag> flags{};
    std::string external{};  ///< Names a layout that the engine makes itself, and gives to the layout cache.
};

inline auto order_key(const SetLayout& layout) { return std::tie(layout.set); }

template <>
inline constexpr auto fields<SetLayout> =
    field_list(field("set", &SetLayout::set).unhashed(), field("hash", &SetLayout::hash).unhashed(),
               unordered("bindings", &SetLayout::bindings), unordered("flags", &SetLayout::flags).added(),
               field("external", &SetLayout::external).added());

struct PushConstantRange {
    std::uint32_t offset = 0;
    std::uint32_t size = 0;
    std::vector<Stage> stages{};
};

inline auto order_key(const PushConstantRange& range) { return std::tie(range.offset, range.size); }

template <>
inline constexpr auto fields<PushConstantRange> =
    field_list(field("offset", &PushConstantRange::offset), field("size", &PushConstantRange::size),
               unordered("stages", &PushConstantRange::stages));

struct PipelineLayout {
    std::vector<SetLayout> sets{};  ///< `sets[n]` is set n. Skipped numbers have empty layouts.
    std::vector<PushConstantRange> push_constant_ranges{};
};

template <>
inline constexpr auto fields<PipelineLayout> =
    field_list(unordered("setLayouts", &PipelineLayout::sets),
               unordered("pushConstantRanges", &PipelineLayout::push_constant_ranges));

/// Changes exactly when what this one stage asks of a pipeline layout changes.
std::uint64_t layout_hash(const Reflection& stage);

}  // namespace shaderc_cook
