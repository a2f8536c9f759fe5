// The rules by which declarations combine into one Vulkan binding.
#pragma once

#include <algorithm>
#include <optional>
#include <span>

#include "shaderc_cook/layout.hpp"

namespace shaderc_cook {

template <class T>
void add_unique(std::vector<T>& list, const T& value) {
    if (std::find(list.begin(), list.end(), value) == list.end()) list.push_back(value);
}

/// The descriptor type that serves both, if any: a texture and a sampler make a combined image sampler.
std::optional<DescriptorType> common_type(DescriptorType a, DescriptorType b);

/// Widens `binding` to serve `other` as well. False, with `binding` untouched, if their types conflict.
bool widen(Binding& binding, const Binding& other);

/// Widens `range` to cover the bytes and stages of `other`.
void widen(PushConstantRange& range, const PushConstantRange& other);

/// The smallest legal range that holds the block. It has no stages.
PushConstantRange push_range_of(const InlineBlock& block);

/// The smallest legal range that holds the stage's push constants.
std::optional<PushConstantRange> push_range_of(const Reflection& stage);

/// `layout.sets[set]`, adding empty sets up to it.
SetLayout& set_at(PipelineLayout& layout, std::uint32_t set);

}  // namespace shaderc_cook
