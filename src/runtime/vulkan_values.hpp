// Vulkan's numbers for our enums, without its headers. Generated code holds them too.
#pragma once

#include <bit>
#include <span>

#include "shaderc_cook/layout.hpp"

namespace shaderc_cook {

/// `VkShaderStageFlagBits`. The first nine count up, but ray tracing's are not in the order of their stages.
constexpr std::uint32_t vulkan_value(Stage stage) {
    constexpr std::array<std::uint32_t, 14> bits{1,    2,     4,      8,     0x10,  0x20,  0x40,
                                                 0x80, 0x100, 0x1000, 0x200, 0x400, 0x800, 0x2000};
    return bits.at(static_cast<std::size_t>(stage));
}

/// `VkDescriptorType`. The core types are in Vulkan's order.
constexpr std::uint32_t vulkan_value(DescriptorType type) {
    if (type == DescriptorType::acceleration_structure) return 1000150000;
    return type == DescriptorType::mutable_type ? 1000351000 : static_cast<std::uint32_t>(type);
}

constexpr std::uint32_t vulkan_value(BindingFlag flag) { return 1U << static_cast<unsigned>(flag); }

/// The bits count up in this order, and 8 is unused.
constexpr std::uint32_t vulkan_value(SetFlag flag) {
    return 1U << (static_cast<unsigned>(flag) + (flag > SetFlag::host_only_pool ? 1 : 0));
}

/// All stages together are `VK_SHADER_STAGE_ALL`.
template <class List>
std::uint32_t vulkan_mask(const List& values) {
    std::uint32_t mask = 0;
    for (const auto value : values) mask |= vulkan_value(value);
    const bool is_all = std::same_as<typename List::value_type, Stage> &&
                        std::popcount(mask) == static_cast<int>(enum_names<Stage>.size());
    return is_all ? 0x7FFFFFFF : mask;
}

}  // namespace shaderc_cook
