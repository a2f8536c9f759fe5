#include "shaderc_cook/vulkan/descriptor_pool.hpp"

#include <algorithm>
#include <limits>
#include <map>

#include "runtime/strings.hpp"
#include "shaderc_cook/vulkan/enums.hpp"
#include "vulkan/layout_checks.hpp"

namespace shaderc_cook::vulkan {

Result<std::vector<VkDescriptorPoolSize>> pool_sizes(std::span<const SetLayout> layouts, std::uint32_t copies) {
    std::map<DescriptorType, std::uint64_t> totals;
    for (const SetLayout& layout : layouts) {
        if (auto checked = check_bindings(layout); !checked) return checked.error();
        for (const Binding& binding : layout.bindings) {
            std::uint64_t& total = totals[binding.type];
            total += std::uint64_t{binding.count} * copies;
            if (total > std::numeric_limits<std::uint32_t>::max()) {
                return Diagnostic{.message = concat("the pool's ", binding.type, " count does not fit in 32 bits")};
            }
        }
    }
    std::vector<VkDescriptorPoolSize> sizes;
    for (const auto& [type, total] : totals) {
        if (total != 0) sizes.push_back({to_vk(type), static_cast<std::uint32_t>(total)});
    }
    return sizes;
}

VkDescriptorPoolCreateFlags pool_flags(std::span<const SetLayout> layouts) {
    for (const SetLayout& layout : layouts) {
        for (const Binding& binding : layout.bindings) {
            if ((to_vk(binding.flags) & VK_DESCRIPTOR_BINDING_UPDATE_AFTER_BIND_BIT) != 0) {
                return VK_DESCRIPTOR_POOL_CREATE_UPDATE_AFTER_BIND_BIT;
            }
        }
    }
    return 0;
}

}  // namespace shaderc_cook::vulkan
