#pragma once

#include "runtime/strings.hpp"
#include "shaderc_cook/vulkan/layout_cache.hpp"

namespace shaderc_cook::vulkan {

template <class Function>
void load(Function& function, VkDevice device, PFN_vkGetDeviceProcAddr get_device_proc_addr, const char* name) {
    function = reinterpret_cast<Function>(get_device_proc_addr(device, name));
}

inline LayoutError driver_error(std::string_view function, VkResult result) {
    return {result, {.message = concat(function, " failed with VkResult ", static_cast<int>(result))}};
}

}  // namespace shaderc_cook::vulkan
