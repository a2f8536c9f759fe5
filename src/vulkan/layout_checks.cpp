#include "vulkan/layout_checks.hpp"

#include <set>

#include "runtime/strings.hpp"
#include "shaderc_cook/vulkan/enums.hpp"

namespace shaderc_cook::vulkan {

Result<void> check_bindings(const SetLayout& layout) {
    std::set<std::uint32_t> numbers;
    for (const Binding& binding : layout.bindings) {
        const auto error = [&](std::string_view problem) {
            return Diagnostic{
                .message = concat("set ", layout.set, " binding ", binding.binding, " (", binding.type, ") ", problem)};
        };
        if (binding.count == 0) {
            return error(
                "has count 0: give this runtime-sized array a \"count\" in the manifest's \"bindings\", or with a "
                "BindingOverride");
        }
        if (!numbers.insert(binding.binding).second) return error("is listed twice");
    }
    return {};
}

Result<void> check_push_ranges(std::span<const PushConstantRange> ranges) {
    VkShaderStageFlags seen = 0;
    for (const PushConstantRange& range : ranges) {
        const auto error = [&](std::string_view problem) {
            return Diagnostic{.message = concat("the push constant range of ", counted(range.size, "byte"),
                                                " at offset ", range.offset, ' ', problem)};
        };
        const VkShaderStageFlags stages = to_vk(range.stages);
        if (range.size == 0 || stages == 0) return error("needs a size and a stage");
        if (range.offset % 4 != 0 || range.size % 4 != 0) return error("must start and end on a multiple of 4");
        if ((seen & stages) != 0) return error("has a stage that is in another range");
        seen |= stages;
    }
    return {};
}

}  // namespace shaderc_cook::vulkan
