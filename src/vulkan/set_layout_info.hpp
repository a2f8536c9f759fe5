#pragma once

#include "shaderc_cook/vulkan/enums.hpp"

namespace shaderc_cook::vulkan {

/// A `VkDescriptorSetLayoutCreateInfo` with all that it points to.
class SetLayoutInfo {
public:
    explicit SetLayoutInfo(VkDescriptorSetLayoutCreateFlags flags) : flags_(flags) {}

    /// `samplers` is empty, or has one for each element.
    void add(const Binding& binding, std::vector<VkSampler> samplers);

    /// Valid until this object changes or moves. A structure is chained only if it is needed, since an older device
    /// may not know it.
    const VkDescriptorSetLayoutCreateInfo* chained();

private:
    VkDescriptorSetLayoutCreateFlags flags_;
    std::vector<VkDescriptorSetLayoutBinding> bindings_;
    std::vector<VkDescriptorBindingFlags> binding_flags_;
    std::vector<std::vector<VkSampler>> samplers_;
    std::vector<std::vector<VkDescriptorType>> mutable_types_;
    std::vector<VkMutableDescriptorTypeListVALVE> mutable_lists_;
    VkDescriptorSetLayoutBindingFlagsCreateInfo flags_info_{};
    VkMutableDescriptorTypeCreateInfoVALVE
        mutable_info_{};  ///< The EXT structure, under the name that all headers have.
    VkDescriptorSetLayoutCreateInfo info_{};
};

}  // namespace shaderc_cook::vulkan
