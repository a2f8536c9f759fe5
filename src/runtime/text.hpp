// Text files as people save them.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "shaderc_cook/result.hpp"

namespace shaderc_cook {

/// Drops a byte order mark, converts UTF-16 that has one, and ends lines with LF. Other bytes pass unchanged, so
/// comments in a legacy encoding survive. A NUL byte is an error, whose `file` the caller fills in.
Result<std::string> decode_text(std::string_view bytes);

bool is_utf8(std::string_view text);

/// A JSON file holds only UTF-8.
Result<void> check_json_name(std::string_view name);

/// The line, counted from 1, that holds `offset`.
std::uint32_t line_at(std::string_view text, std::size_t offset);

/// That line without its ending, cut to a length fit for a message. Empty if there is no such line.
std::string excerpt_of(std::string_view text, std::uint32_t line);

}  // namespace shaderc_cook
