// A module's interface, read with SPIRV-Cross.
#pragma once

#include <string_view>
#include <vector>

#include "compiler/instructions.hpp"
#include "shaderc_cook/sidecar.hpp"

namespace shaderc_cook {

struct ReflectedEntry {
    Reflection reflection{};
    std::vector<UsedResource> used{};
};

/// One for each entry point, in the module's order. Throws ModuleError.
std::vector<ReflectedEntry> reflect(const Words& module);

/// Ties an entry to the module that ships, which may be an optimized form of the one reflected. Throws ModuleError if
/// that module needs a binding or specialization constant that the entry lacks.
Sidecar sidecar_for(ReflectedEntry entry, const Words& shipped);

/// A sidecar for each entry point of a module that another compiler made. Errors have no `file`.
/// The module is not validated, since it may be newer than our validator, and a damaged one can crash SPIRV-Cross.
Result<std::vector<Sidecar>> reflect_foreign(std::string_view bytes);

}  // namespace shaderc_cook
