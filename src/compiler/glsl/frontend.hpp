// GLSL to unoptimized SPIR-V, as glslc does it.
#pragma once

#include <vector>

#include "compiler/glsl/includer.hpp"
#include "compiler/pointer_steps.hpp"

namespace shaderc_cook {

struct FrontendResult {
    Words module{};                         ///< Empty after an error.
    std::vector<Diagnostic> diagnostics{};  ///< For `ProbedFiles::locate`.
    std::optional<PointerSteps> steps{};    ///< Present with the module, if it is to be reflected.
};

FrontendResult glsl_to_spirv(ProbedFiles& files);

struct PreprocessedStage {
    std::optional<std::string> text{};  ///< Absent after an error.
    std::vector<Diagnostic> diagnostics{};
};

PreprocessedStage preprocess_glsl(ProbedFiles& files, const NameOfPath& name_of);

}  // namespace shaderc_cook
