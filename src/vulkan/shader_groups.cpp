#include "shaderc_cook/vulkan/shader_groups.hpp"

namespace shaderc_cook::vulkan {

std::vector<VkRayTracingShaderGroupCreateInfoKHR> shader_groups(const Program& program) {
    constexpr std::array types{VK_RAY_TRACING_SHADER_GROUP_TYPE_GENERAL_KHR,
                               VK_RAY_TRACING_SHADER_GROUP_TYPE_TRIANGLES_HIT_GROUP_KHR,
                               VK_RAY_TRACING_SHADER_GROUP_TYPE_PROCEDURAL_HIT_GROUP_KHR};
    std::vector<VkRayTracingShaderGroupCreateInfoKHR> groups;
    groups.reserve(program.groups.size());
    for (const ShaderGroup& group : program.groups) {
        groups.push_back({VK_STRUCTURE_TYPE_RAY_TRACING_SHADER_GROUP_CREATE_INFO_KHR, nullptr,
                          types.at(static_cast<std::size_t>(group.type)), group.general.value_or(VK_SHADER_UNUSED_KHR),
                          group.closest_hit.value_or(VK_SHADER_UNUSED_KHR),
                          group.any_hit.value_or(VK_SHADER_UNUSED_KHR),
                          group.intersection.value_or(VK_SHADER_UNUSED_KHR), nullptr});
    }
    return groups;
}

}  // namespace shaderc_cook::vulkan
