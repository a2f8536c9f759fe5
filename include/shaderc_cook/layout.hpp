// Descriptor set and pipeline layouts as plain values. They hold what Vulkan's layouts hold: no names and no block
// contents. `stable_hash` of one is its key.
#pragma once

#include <cstdint>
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
inline constexpr auto enum_names<BindingFlag> = name_list("update_after_bind", "update_unused_while_pending",
                                                          "partially_bound", "variable_descriptor_count");

struct Binding {
    std::uint32_t binding = 0;
    DescriptorType type = DescriptorType::sampler;
    std::uint32_t count = 1;  ///< 0 for a runtime-sized array that has not been given a capacity.
    std::vector<Stage> stages{};
    std::vector<BindingFlag> flags{};
};

inline auto order_key(const Binding& binding) { return std::tie(binding.binding); }

template <>
inline constexpr auto fields<Binding> = field_list(field("binding", &Binding::binding), field("type", &Binding::type),
                                                   field("count", &Binding::count),
                                                   unordered("stages", &Binding::stages),
                                                   unordered("flags", &Binding::flags).sparse());

struct SetLayout {
    std::uint32_t set = 0;
    std::uint64_t hash = 0;  ///< `stable_hash(*this)`, which covers the bindings alone.
    std::vector<Binding> bindings{};
};

inline auto order_key(const SetLayout& layout) { return std::tie(layout.set); }

template <>
inline constexpr auto fields<SetLayout> = field_list(field("set", &SetLayout::set).unhashed(),
                                                     field("hash", &SetLayout::hash).unhashed(),
                                                     unordered("bindings", &SetLayout::bindings));

struct PushConstantRange {
    std::uint32_t offset = 0;
    std::uint32_t size = 0;
    std::vector<Stage> stages{};
};

inline auto order_key(const PushConstantRange& range) { return std::tie(range.offset, range.size); }

template <>
inline constexpr auto fields<PushConstantRange> = field_list(field("offset", &PushConstantRange::offset),
                                                             field("size", &PushConstantRange::size),
                                                             unordered("stages", &PushConstantRange::stages));

struct PipelineLayout {
    std::vector<SetLayout> sets{};  ///< `sets[n]` is set n. Skipped numbers have empty layouts.
    std::vector<PushConstantRange> push_constant_ranges{};
};

template <>
inline constexpr auto fields<PipelineLayout> = field_list(unordered("setLayouts", &PipelineLayout::sets),
                                                          unordered("pushConstantRanges",
                                                                    &PipelineLayout::push_constant_ranges));

/// Changes exactly when what this one stage asks of a pipeline layout changes.
std::uint64_t layout_hash(const Reflection& stage);

}  // namespace shaderc_cook
