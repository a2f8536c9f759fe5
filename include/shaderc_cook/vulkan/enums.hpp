// This library's enums as Vulkan's.
//
//     stage_info.stage = shaderc_cook::vulkan::to_vk(module.stage);
//     vkCmdPushConstants(commands, layout, shaderc_cook::vulkan::to_vk(range.stages), range.offset, range.size, data);
#pragma once

#include <optional>
#include <span>
#include <string_view>

#include <vulkan/vulkan_core.h>

#include "shaderc_cook/layout.hpp"

namespace shaderc_cook::vulkan {

VkShaderStageFlagBits to_vk(Stage stage);
/// All fourteen stages together give `VK_SHADER_STAGE_ALL`.
VkShaderStageFlags to_vk(std::span<const Stage> stages);

VkDescriptorType to_vk(DescriptorType type);

VkDescriptorBindingFlagBits to_vk(BindingFlag flag);
VkDescriptorBindingFlags to_vk(std::span<const BindingFlag> flags);

VkDescriptorSetLayoutCreateFlagBits to_vk(SetFlag flag);
VkDescriptorSetLayoutCreateFlags to_vk(std::span<const SetFlag> flags);

/// The format that a `Variable::format` names, such as "VK_FORMAT_R32G32_SFLOAT". Empty for any name that a sidecar
/// cannot hold.
std::optional<VkFormat> vertex_format(std::string_view name);

}  // namespace shaderc_cook::vulkan
