// Writing sidecars for modules that another compiler made.
#pragma once

#include "shaderc_cook/result.hpp"

namespace shaderc_cook {

struct ReflectRequest {
    std::vector<std::string> modules{};  ///< Files and folders.
    std::string entry{};                 ///< Gets the module's own sidecar. Empty for the first.
    bool force = false;
};

struct Reflected {
    std::size_t written = 0;  ///< Sidecars.
    std::size_t kept = 0;     ///< Modules whose sidecar verified.
    std::vector<Diagnostic> errors{};
};

Reflected reflect_modules(const ReflectRequest& request);

}  // namespace shaderc_cook
