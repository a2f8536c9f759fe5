// Google's compiler library, as a peer. It is linked with the same glslang as ours.
#pragma once

#include "compiler/instructions.hpp"
#include "shaderc_cook/compile.hpp"

namespace shaderc_cook::benchmark {

/// Takes the defines and include folders from `options`. Throws if the stage fails.
Words compile_with_libshaderc(const std::string& path, const std::string& text, const CompileOptions& options,
                              const ReadHeader& read_header);

}  // namespace shaderc_cook::benchmark
