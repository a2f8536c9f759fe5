#include "shaderc_cook/vulkan/descriptor_pool.hpp"

#include <algorithm>
#include <limits>
#include <map>

#include "runtime/layout_rules.hpp"
#include "runtime/strings.hpp"
#include "shaderc_cook/vulkan/enums.hpp"
#include "vulkan/layout_checks.hpp"

namespace shaderc_cook::vulkan {

Result<std::vector<VkDescriptorPoolSize>> pool_sizes(std::span<const SetLayout> layouts, std::uint32_t copies) {
    std::map<DescriptorType, std::uint64_t> totals;
    for (const SetLayout& layout : layouts) {
        if (std::ranges::contains(layout.flags, SetFlag::push_descriptor) ||
            std::ranges::contains(layout.flags, SetFlag::descriptor_buffer))
            continue;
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
    VkDescriptorPoolCreateFlags flags = 0;
    for (const SetLayout& layout : layouts) {
        if (std::ranges::contains(effective_flags(layout), SetFlag::update_after_bind_pool))
            flags |= VK_DESCRIPTOR_POOL_CREATE_UPDATE_AFTER_BIND_BIT;
        if (std::ranges::contains(layout.flags, SetFlag::host_only_pool))
            flags |= VK_DESCRIPTOR_POOL_CREATE_HOST_ONLY_BIT_VALVE;
    }
    return flags;
}

}  // namespace shaderc_cook::vulkan
