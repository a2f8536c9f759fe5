#include "shaderc_cook/vulkan/enums.hpp"

#include <array>
#include <bit>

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

template <class Enum>
VkFlags mask_of(std::span<const Enum> values) {
    VkFlags mask = 0;
    for (const Enum value : values) mask |= static_cast<VkFlags>(to_vk(value));
    return mask;
}

}  // namespace

VkShaderStageFlagBits to_vk(Stage stage) {
    // clang-format off
    switch (stage) {
        case Stage::vertex:          return VK_SHADER_STAGE_VERTEX_BIT;
        case Stage::tess_control:    return VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT;
        case Stage::tess_evaluation: return VK_SHADER_STAGE_TESSELLATION_EVALUATION_BIT;
        case Stage::geometry:        return VK_SHADER_STAGE_GEOMETRY_BIT;
        case Stage::fragment:        return VK_SHADER_STAGE_FRAGMENT_BIT;
        case Stage::compute:         return VK_SHADER_STAGE_COMPUTE_BIT;
        case Stage::task:            return VK_SHADER_STAGE_TASK_BIT_NV;  // The EXT bits, in older headers too.
        case Stage::mesh:            return VK_SHADER_STAGE_MESH_BIT_NV;
        case Stage::raygen:          return VK_SHADER_STAGE_RAYGEN_BIT_KHR;
        case Stage::intersection:    return VK_SHADER_STAGE_INTERSECTION_BIT_KHR;
        case Stage::any_hit:         return VK_SHADER_STAGE_ANY_HIT_BIT_KHR;
        case Stage::closest_hit:     return VK_SHADER_STAGE_CLOSEST_HIT_BIT_KHR;
        case Stage::miss:            return VK_SHADER_STAGE_MISS_BIT_KHR;
        case Stage::callable:        return VK_SHADER_STAGE_CALLABLE_BIT_KHR;
    }
    // clang-format on
    return VK_SHADER_STAGE_FLAG_BITS_MAX_ENUM;
}

VkShaderStageFlags to_vk(std::span<const Stage> stages) {
    const VkShaderStageFlags mask = mask_of(stages);
    return std::popcount(mask) == static_cast<int>(enum_names<Stage>.size()) ? VkShaderStageFlags{VK_SHADER_STAGE_ALL}
                                                                             : mask;
}

VkDescriptorType to_vk(DescriptorType type) {
    // clang-format off
    switch (type) {
        case DescriptorType::sampler:                return VK_DESCRIPTOR_TYPE_SAMPLER;
        case DescriptorType::combined_image_sampler: return VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
        case DescriptorType::sampled_image:          return VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE;
        case DescriptorType::storage_image:          return VK_DESCRIPTOR_TYPE_STORAGE_IMAGE;
        case DescriptorType::uniform_texel_buffer:   return VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER;
        case DescriptorType::storage_texel_buffer:   return VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER;
        case DescriptorType::uniform_buffer:         return VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER;
        case DescriptorType::storage_buffer:         return VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
        case DescriptorType::uniform_buffer_dynamic: return VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC;
        case DescriptorType::storage_buffer_dynamic: return VK_DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC;
        case DescriptorType::input_attachment:       return VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT;
        case DescriptorType::acceleration_structure: return VK_DESCRIPTOR_TYPE_ACCELERATION_STRUCTURE_KHR;
        case DescriptorType::mutable_type:           return VK_DESCRIPTOR_TYPE_MUTABLE_VALVE;  // The EXT value.
    }
    // clang-format on
    return VK_DESCRIPTOR_TYPE_MAX_ENUM;
}

VkDescriptorBindingFlagBits to_vk(BindingFlag flag) {
    return static_cast<VkDescriptorBindingFlagBits>(1U << static_cast<unsigned>(flag));
}

VkDescriptorBindingFlags to_vk(std::span<const BindingFlag> flags) { return mask_of(flags); }

VkDescriptorSetLayoutCreateFlagBits to_vk(SetFlag flag) {
    // The bits count up in this order, and 8 is unused. Older headers lack the later names.
    const auto position = static_cast<unsigned>(flag);
    return static_cast<VkDescriptorSetLayoutCreateFlagBits>(
        1U << (flag > SetFlag::host_only_pool ? position + 1 : position));
}

VkDescriptorSetLayoutCreateFlags to_vk(std::span<const SetFlag> flags) { return mask_of(flags); }

std::optional<VkFormat> vertex_format(std::string_view name) {
    for (const NamedFormat& known : vertex_formats) {
        if (known.name == name) return known.format;
    }
    return std::nullopt;
}

}  // namespace shaderc_cook::vulkan
