// The files through which a build system learns when to cook again.
#pragma once

#include "cook/outcome.hpp"
#include "cook/request.hpp"

namespace shaderc_cook {

/// Writes the depfile and the stamp, if asked for. A cook that failed removes its stamp, so that it runs again.
void write_build_files(const CookRequest& request, CookResult& result);

}  // namespace shaderc_cook
