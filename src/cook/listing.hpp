// glslc's outputs other than a cooked module: -E, -M, -S, -mfmt and -o -. They have no sidecar, record or cache.
#pragma once

#include "cook/outcome.hpp"
#include "plan/request.hpp"

namespace shaderc_cook {

struct Listing {
    CookResult result{};
    std::string printed{};  ///< For standard output.
};

/// Whether the request is for one of those.
bool wants_listing(const CookRequest& request);

/// The inputs are source files, or else a manifest and perhaps the name of one of its sources or modules.
Listing make_listing(const CookRequest& request);

}  // namespace shaderc_cook
