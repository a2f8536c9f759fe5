// Linking cooked modules by hand, with no manifest.
#pragma once

#include "shaderc_cook/compile_options.hpp"

namespace shaderc_cook {

struct LinkRequest {
    std::vector<std::string> stages{};
    std::string output{};
    std::optional<TargetEnv> target_env{};
    Warnings warnings = Warnings::show;
};

/// Writes the program file unless a diagnostic is an error. Fails outright if the output must not be written.
Result<std::vector<Diagnostic>> link_modules(const LinkRequest& request);

}  // namespace shaderc_cook
