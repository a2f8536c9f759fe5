// The options for using what other machines have compiled.
#pragma once

#include "cli/option_parser.hpp"
#include "plan/request.hpp"

namespace shaderc_cook {

/// After the other options of a cook, some of which they exclude.
void add_sharing_options(OptionParser& parser, CookRequest& request);

/// After parsing. It throws as a parser does.
void complete_sharing_options(CookRequest& request);

}  // namespace shaderc_cook
