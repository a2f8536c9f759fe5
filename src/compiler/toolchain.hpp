#pragma once

#include <string>
#include <string_view>

namespace shaderc_cook {

/// The release number, and a digest of the source code that shapes outputs.
std::string_view tool_version();

std::string glslang_version();

/// This tool's version and its libraries', a line each. It is part of every cache key, so it holds
/// nothing that differs between two builds of the same sources, such as a date.
std::string toolchain_versions();

}  // namespace shaderc_cook
