#pragma once

#include "compiler/instructions.hpp"

namespace shaderc_cook {

/// SPIRV-Cross spends most of its time on function bodies, of which reflection asks only which variables they use. So
/// this keeps, in one block, just the calls and the instructions that may name a global variable. The result is not
/// valid SPIR-V, and says nothing of which built-ins are used.
Words with_thin_functions(const Words& module);

}  // namespace shaderc_cook
