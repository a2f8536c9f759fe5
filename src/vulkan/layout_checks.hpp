// Mistakes in a layout that a driver would accept in silence.
#pragma once

#include <span>

#include "shaderc_cook/layout.hpp"
#include "shaderc_cook/result.hpp"

namespace shaderc_cook::vulkan {

/// Every binding has a count, and a number of its own.
Result<void> check_bindings(const SetLayout& layout);

/// Every range has a stage and covers whole words, and no stage is in two.
Result<void> check_push_ranges(std::span<const PushConstantRange> ranges);

}  // namespace shaderc_cook::vulkan
