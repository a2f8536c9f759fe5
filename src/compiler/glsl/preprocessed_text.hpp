// glslang's preprocessed text, made into a stage that compiles by itself.
#pragma once

#include "compiler/glsl/includer.hpp"

namespace shaderc_cook {

/// Goes between the pre-included files and the source. glslang loses count of the lines unless the text before the
/// source ends in an `#extension`.
std::string start_of_source_mark(const CompileOptions& options);

/// Drops what the options put in front. If anything was included, `#version` moves to the top, and the `#line`
/// directives get the extension that they need and the names that `name_of` gives.
std::string as_glslc_prints(std::string_view text, const ProbedFiles& files, const NameOfPath& name_of);

}  // namespace shaderc_cook
