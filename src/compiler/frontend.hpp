// GLSL to unoptimized SPIR-V, as glslc does it.
#pragma once

#include <vector>

#include "compiler/includer.hpp"
#include "compiler/instructions.hpp"

namespace shaderc_cook {

struct FrontendResult {
    Words module{};                         ///< Empty after an error.
    std::vector<Diagnostic> diagnostics{};  ///< For `ProbedFiles::locate`.
};

FrontendResult glsl_to_spirv(ProbedFiles& files);

}  // namespace shaderc_cook
