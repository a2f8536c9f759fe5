// The rules by which declarations combine into one Vulkan binding.
#pragma once

#include <algorithm>
#include <optional>
#include <span>

#include "shaderc_cook/link.hpp"

namespace shaderc_cook {

template <class T>
void add_unique(std::vector<T>& list, const T& value) {
    if (!std::ranges::contains(list, value)) list.push_back(value);
}

template <class T>
void add_all(std::vector<T>& list, const std::vector<T>& values) {
    for (const T& value : values) add_unique(list, value);
}

/// Whether a shader that declares a descriptor of this type can use the binding.
bool serves(const Binding& binding, DescriptorType declared);

/// The descriptor type that serves both, if any: a texture and a sampler make a combined image sampler.
std::optional<DescriptorType> common_type(DescriptorType a, DescriptorType b);

/// Widens `binding` to serve `other` as well. False, with `binding` untouched, if their types or samplers conflict.
bool widen(Binding& binding, const Binding& other);

/// Widens `range` to cover the bytes and stages of `other`.
void widen(PushConstantRange& range, const PushConstantRange& other);

/// Widens `range`, or starts it, to cover all of these.
void widen(std::optional<PushConstantRange>& range, std::span<const PushConstantRange> others);

/// The smallest legal range that holds the block. It has no stages.
PushConstantRange push_range_of(const InlineBlock& block);

/// The smallest legal range that holds the stage's push constants.
std::optional<PushConstantRange> push_range_of(const Reflection& stage);

/// Null if the set has no such binding.
const Binding* binding_at(const SetLayout& set, std::uint32_t binding);

/// The resources that the program declares on one binding.
std::vector<const Resource*> resources_on(const Program& program, std::uint32_t set, std::uint32_t binding);

/// Such as `tex_fragment`, for a name that a program's stages give to different bindings.
std::string name_with_stage(const Resource& resource, const std::vector<Stage>& stages);

bool selects(const BindingOverride& change, const Resource& resource);

/// `layout.sets[set]`, adding empty sets up to it.
SetLayout& set_at(PipelineLayout& layout, std::uint32_t set);

}  // namespace shaderc_cook
