#pragma once

#include <string_view>

namespace shaderc_cook {

/// Matches one file name against `*`, `?`, `[a-z]` and `[!a-z]`, byte by byte and in any case of the ASCII letters.
bool name_matches(std::string_view pattern, std::string_view name);

}  // namespace shaderc_cook
