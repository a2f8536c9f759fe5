// Validation and optimization. Each throws ModuleError with SPIRV-Tools' reason.
#pragma once

#include <string>

#include "compiler/instructions.hpp"
#include "compiler/options.hpp"

namespace shaderc_cook {

/// Under the target's rules, allowing whatever a device feature makes legal.
void validate(const Words& module, const CompileOptions& target);

Words optimize(const Words& module, const CompileOptions& options);

std::string disassemble(const Words& module);

/// The number itself if SPIRV-Tools does not know it.
std::string capability_name(std::uint32_t capability);

}  // namespace shaderc_cook
