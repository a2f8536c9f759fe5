// A module's interface, read with SPIRV-Cross.
#pragma once

#include <string_view>
#include <vector>

#include "compiler/pointer_steps.hpp"
#include "shaderc_cook/sidecar.hpp"

namespace shaderc_cook {

/// The sidecar of a module's first entry point. `shipped` is that module or an optimized form of it, which has lost
/// names and unused declarations, and decides only `usage` and `spirvHash`. Throws ModuleError.
Sidecar reflect(const Words& module, const PointerSteps& steps, const Words& shipped);

/// A sidecar for each entry point of a module that another compiler made. Errors have no `file`.
/// The module is not validated, since it may be newer than our validator, and a damaged one can crash SPIRV-Cross.
Result<std::vector<Sidecar>> reflect_foreign(std::string_view bytes);

}  // namespace shaderc_cook
