#include "shaderc_cook/vulkan/enums.hpp"

#include <array>

#include "runtime/vulkan_values.hpp"

namespace shaderc_cook::vulkan {
namespace {

struct NamedFormat {
    std::string_view name;
    VkFormat format;
};

// Each name is spelled by the preprocessor, so it cannot differ from its value.
#define SHADERC_COOK_FORMAT(format) (NamedFormat{#format, format})
#define SHADERC_COOK_FORMATS(bits, kind)                                                                       \
    SHADERC_COOK_FORMAT(VK_FORMAT_R##bits##_##kind), SHADERC_COOK_FORMAT(VK_FORMAT_R##bits##G##bits##_##kind), \
        SHADERC_COOK_FORMAT(VK_FORMAT_R##bits##G##bits##B##bits##_##kind),                                     \
        SHADERC_COOK_FORMAT(VK_FORMAT_R##bits##G##bits##B##bits##A##bits##_##kind)

constexpr std::array vertex_formats{
    SHADERC_COOK_FORMATS(32, SFLOAT), SHADERC_COOK_FORMATS(32, SINT), SHADERC_COOK_FORMATS(32, UINT),
    SHADERC_COOK_FORMATS(16, SFLOAT), SHADERC_COOK_FORMATS(16, SINT), SHADERC_COOK_FORMATS(16, UINT),
    SHADERC_COOK_FORMATS(64, SFLOAT), SHADERC_COOK_FORMATS(64, SINT), SHADERC_COOK_FORMATS(64, UINT),
    SHADERC_COOK_FORMATS(8, SINT),    SHADERC_COOK_FORMATS(8, UINT),
};

#undef SHADERC_COOK_FORMATS
#undef SHADERC_COOK_FORMAT

}  // namespace

VkShaderStageFlagBits to_vk(Stage stage) { return static_cast<VkShaderStageFlagBits>(vulkan_value(stage)); }
VkShaderStageFlags to_vk(std::span<const Stage> stages) { return vulkan_mask(stages); }

VkDescriptorType to_vk(DescriptorType type) { return static_cast<VkDescriptorType>(vulkan_value(type)); }

VkDescriptorBindingFlagBits to_vk(BindingFlag flag) {
    return static_cast<VkDescriptorBindingFlagBits>(vulkan_value(flag));
}
VkDescriptorBindingFlags to_vk(std::span<const BindingFlag> flags) { return vulkan_mask(flags); }

VkDescriptorSetLayoutCreateFlagBits to_vk(SetFlag flag) {
    return static_cast<VkDescriptorSetLayoutCreateFlagBits>(vulkan_value(flag));
}
VkDescriptorSetLayoutCreateFlags to_vk(std::span<const SetFlag> flags) { return vulkan_mask(flags); }

std::optional<VkFormat> vertex_format(std::string_view name) {
    for (const NamedFormat& known : vertex_formats) {
        if (known.name == name) return known.format;
    }
    return std::nullopt;
}

}  // namespace shaderc_cook::vulkan
