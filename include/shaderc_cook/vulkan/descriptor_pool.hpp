// Sizing a descriptor pool from layouts.
//
//     const auto sizes = shaderc_cook::vulkan::pool_sizes(program.layout.sets, frames_in_flight);
//     if (!sizes) return log(to_string(sizes.error()));
//     pool_info.flags = shaderc_cook::vulkan::pool_flags(program.layout.sets);
//     pool_info.maxSets = frames_in_flight * program.layout.sets.size();
//     pool_info.poolSizeCount = sizes->size();
//     pool_info.pPoolSizes = sizes->data();
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include <vulkan/vulkan_core.h>

#include "shaderc_cook/layout.hpp"
#include "shaderc_cook/result.hpp"

namespace shaderc_cook::vulkan {

/// Room for `copies` sets of each layout: one entry for each descriptor type in use, in order of type. A binding with
/// a variable count is given its full capacity, and push descriptors and descriptor buffers need no room. Fails if a
/// binding's count is 0 or a total does not fit in 32 bits.
Result<std::vector<VkDescriptorPoolSize>> pool_sizes(std::span<const SetLayout> layouts, std::uint32_t copies = 1);

/// The update-after-bind and host-only flags, if any of the layouts needs them.
VkDescriptorPoolCreateFlags pool_flags(std::span<const SetLayout> layouts);

}  // namespace shaderc_cook::vulkan
