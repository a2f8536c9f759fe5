// What is made from cooked stages: programs, permutation indexes and C++.
#pragma once

#include "cook/stages.hpp"

namespace shaderc_cook {

/// Whatever needs a stage that failed keeps its old file, and counts as failed too.
void cook_derived(const Workspace& workspace, const StageResults& stages, CookResult& result);

/// A warning for each runtime-sized array that the program's layout has no capacity for.
std::vector<Diagnostic> capacity_warnings(const Program& program, const std::string& file);

}  // namespace shaderc_cook
