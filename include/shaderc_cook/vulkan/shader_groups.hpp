// A ray tracing program's groups, as Vulkan takes them.
//
//     const auto groups = shaderc_cook::vulkan::shader_groups(program);
//     pipeline_info.groupCount = groups.size();
//     pipeline_info.pGroups = groups.data();
#pragma once

#include <vector>

#include <vulkan/vulkan_core.h>

#include "shaderc_cook/program.hpp"

namespace shaderc_cook::vulkan {

/// In the manifest's order. They count on the pipeline's stages being in the order of `program.modules`.
std::vector<VkRayTracingShaderGroupCreateInfoKHR> shader_groups(const Program& program);

}  // namespace shaderc_cook::vulkan
