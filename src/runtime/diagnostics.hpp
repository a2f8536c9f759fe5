#pragma once

#include <algorithm>
#include <vector>

#include "shaderc_cook/result.hpp"

namespace shaderc_cook {

inline bool has_error(const std::vector<Diagnostic>& diagnostics) {
    return std::any_of(diagnostics.begin(), diagnostics.end(),
                       [](const Diagnostic& d) { return d.severity == Severity::error; });
}

}  // namespace shaderc_cook
