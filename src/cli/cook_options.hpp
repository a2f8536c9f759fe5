#pragma once

#include "cli/commands.hpp"
#include "cli/option_parser.hpp"

namespace shaderc_cook {

/// Parsing then fills in `command`.
void declare_cook(OptionParser& parser, CookCommand& command);

/// `--cache-dir`, with its default from the environment.
void add_cache_option(OptionParser& parser, std::string& folder, const std::string& help);

}  // namespace shaderc_cook
