// Carrying arbitrary bytes through glslang. Version 12 corrupts non-ASCII text in the strings it emits, and every
// version pastes file names unescaped into `#line` and into its log. So such bytes go in as DEL and two hex digits,
// and are restored in whatever comes out.
#pragma once

#include <string>
#include <string_view>

#include "compiler/instructions.hpp"

namespace shaderc_cook {

inline constexpr char shield_mark = '\x7F';

/// Hides non-ASCII bytes.
std::string shield_text(std::string text);

/// Also hides quotes, colons, backslashes and control characters.
std::string shield_name(std::string_view name);

std::string unshield(std::string_view text);

/// Restores the module's debug strings.
void unshield(Words& module);

}  // namespace shaderc_cook
