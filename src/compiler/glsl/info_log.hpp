// glslang's log, as diagnostics.
#pragma once

#include <string_view>
#include <vector>

#include "shaderc_cook/result.hpp"

namespace shaderc_cook {

inline constexpr std::string_view pragma_once_warning = "'#pragma once' : not implemented";

/// Each `file` is glslang's shielded name, or empty for the stage itself. `include_failure` replaces glslang's account
/// of a failed `#include`. The errors after that, or after a missing extension, only follow from it and are dropped.
std::vector<Diagnostic> parse_info_log(std::string_view log, const std::optional<Diagnostic>& include_failure);

}  // namespace shaderc_cook
