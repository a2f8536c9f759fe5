// glslc's spelling of options, and its flags for what to write. Mistakes are thrown as CLI11's errors.
#pragma once

#include "cli/commands.hpp"
#include "cli/option_parser.hpp"

namespace shaderc_cook {

/// CLI11 has no long options with one dash, so glslc's are respelled for it. Those that we lack are refused.
std::vector<std::string> respelled(const std::vector<std::string>& arguments);

void add_glslc_flags(OptionParser& parser, GlslcFlags& flags);

/// After parsing. Refuses flags that contradict each other.
CookCommand with_glslc_meanings(CookCommand command, const ConsoleStyle& style);

}  // namespace shaderc_cook
