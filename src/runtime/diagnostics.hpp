#pragma once

#include <algorithm>
#include <iterator>
#include <vector>

#include "runtime/strings.hpp"
#include "shaderc_cook/result.hpp"

namespace shaderc_cook {

/// An error whose file and line are for the caller to fill in.
template <class... Parts>
Diagnostic fault(const Parts&... parts) {
    return {.message = concat(parts...)};
}

inline bool has_error(const std::vector<Diagnostic>& diagnostics) {
    return std::ranges::any_of(diagnostics, [](const Diagnostic& d) { return d.severity == Severity::error; });
}

template <class T>
void move_to_end(std::vector<T>& all, std::vector<T> more) {
    all.insert(all.end(), std::make_move_iterator(more.begin()), std::make_move_iterator(more.end()));
}

}  // namespace shaderc_cook
