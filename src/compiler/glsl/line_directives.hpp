// `#line` directives, which part the places in glslang's messages from the lines of the files.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

namespace shaderc_cook {

/// From `first_line` on, a file's lines may go by other numbers and another name. A directive inside `#if` may not be
/// in force, so each is taken to reach the file's end.
struct Renumbering {
    std::uint32_t first_line = 1;
    std::optional<std::uint32_t> first_number = 1;  ///< Absent where a macro gives it.
    std::string_view name{};  ///< A quoted name or a source string's number; empty for the file's own name.
};

/// The file's own numbering, and then one for each directive. They point into `text`.
std::vector<Renumbering> renumberings_in(std::string_view text);

}  // namespace shaderc_cook
