#include "plan/name_pattern.hpp"

#include <optional>

namespace shaderc_cook {
namespace {

unsigned folded(char c) { return static_cast<unsigned char>(c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c); }

/// The length of the pattern's first element, if that takes `c`. A `[` with no `]` stands for itself.
std::optional<std::size_t> element_taking(std::string_view pattern, char c) {
    const bool is_negated = pattern.starts_with("[!") || pattern.starts_with("[^");
    const std::size_t first = is_negated ? 2 : 1;
    const std::size_t close = pattern[0] == '[' ? pattern.find(']', first + 1) : std::string_view::npos;
    if (close == std::string_view::npos)
        return pattern[0] == '?' || folded(pattern[0]) == folded(c) ? std::optional<std::size_t>(1) : std::nullopt;
    bool is_listed = false;
    for (std::size_t low = first, high = 0; low < close; low = high + 1) {
        high = low + 2 < close && pattern[low + 1] == '-' ? low + 2 : low;
        is_listed = is_listed || (folded(pattern[low]) <= folded(c) && folded(c) <= folded(pattern[high]));
    }
    return is_listed != is_negated ? std::optional(close + 1) : std::nullopt;
}

}  // namespace

bool name_matches(std::string_view pattern, std::string_view name) {
    // Only the last `*` ever needs to take more, so the time is at most the product of the lengths.
    std::optional<std::pair<std::string_view, std::string_view>> after_star;
    while (!name.empty()) {
        if (pattern.starts_with('*')) {
            pattern.remove_prefix(1);
            after_star = {pattern, name};
        } else if (const auto length = pattern.empty() ? std::nullopt : element_taking(pattern, name[0])) {
            pattern.remove_prefix(*length);
            name.remove_prefix(1);
        } else if (after_star) {
            after_star->second.remove_prefix(1);
            pattern = after_star->first;
            name = after_star->second;
        } else {
            return false;
        }
    }
    return pattern.find_first_not_of('*') == std::string_view::npos;
}

}  // namespace shaderc_cook
