// `@FILE`: arguments from a file, one on each line.
#pragma once

#include <string>
#include <vector>

#include "shaderc_cook/result.hpp"

namespace shaderc_cook {

inline constexpr std::string_view literal_lines = "--literal-lines";

struct ExpandedArguments {
    std::vector<std::string> arguments{};
    std::vector<std::string> files{};  ///< Absolute.
};

/// gcc's files put several arguments on a line and use quotes. A line that could be meant that way is refused, unless
/// the file's first line is `--literal-lines`.
Result<ExpandedArguments> expand_argument_files(std::vector<std::string> arguments);

}  // namespace shaderc_cook
