#pragma once

#include <span>

#include <glslang/Public/ResourceLimits.h>

#include "shaderc_cook/compile_options.hpp"

namespace shaderc_cook {

/// glslang's defaults, with these changes. Each has passed `check_limit`.
TBuiltInResource resources_with(std::span<const ResourceLimit> limits);

}  // namespace shaderc_cook
