// Specialization constants as a C++ struct with their defaults.
#pragma once

#include <span>

#include "shaderc_cook/reflection.hpp"

namespace shaderc_cook {

/// Those of a stage, where one that only sets a workgroup size is named after that.
std::vector<SpecConstant> named_constants(const Reflection& stage);

/// Each once, by id. An id that two of them declare differently is left out, so that each shader keeps its own default.
std::vector<SpecConstant> agreed_constants(std::vector<SpecConstant> constants);

/// `types` is the namespace of the header's types, with its final "::".
std::string constants_struct(const std::string& name, std::span<const SpecConstant> constants,
                             const std::string& types);

}  // namespace shaderc_cook
