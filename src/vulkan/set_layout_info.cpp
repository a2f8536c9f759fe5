#include "vulkan/set_layout_info.hpp"

#include <algorithm>

namespace shaderc_cook::vulkan {

void SetLayoutInfo::add(const Binding& binding, std::vector<VkSampler> samplers) {
    const std::vector<VkSampler>& kept = samplers_.emplace_back(std::move(samplers));
    bindings_.push_back({binding.binding, to_vk(binding.type), binding.count, to_vk(binding.stages),
                         kept.empty() ? nullptr : kept.data()});
    binding_flags_.push_back(to_vk(binding.flags));
    std::vector<VkDescriptorType>& types = mutable_types_.emplace_back();
    for (const DescriptorType type : binding.mutable_types) types.push_back(to_vk(type));
    mutable_lists_.push_back({static_cast<std::uint32_t>(types.size()), types.data()});
}

const VkDescriptorSetLayoutCreateInfo* SetLayoutInfo::chained() {
    const auto count = static_cast<std::uint32_t>(bindings_.size());
    info_ = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, nullptr, flags_, count, bindings_.data()};
    if (std::ranges::any_of(mutable_types_, [](const auto& types) { return !types.empty(); })) {
        mutable_info_ = {VK_STRUCTURE_TYPE_MUTABLE_DESCRIPTOR_TYPE_CREATE_INFO_VALVE, info_.pNext, count,
                         mutable_lists_.data()};
        info_.pNext = &mutable_info_;
    }
    if (std::ranges::any_of(binding_flags_, [](VkFlags mask) { return mask != 0; })) {
        flags_info_ = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_BINDING_FLAGS_CREATE_INFO, info_.pNext, count,
                       binding_flags_.data()};
        info_.pNext = &flags_info_;
    }
    return &info_;
}

}  // namespace shaderc_cook::vulkan
