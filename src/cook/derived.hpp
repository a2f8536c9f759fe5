// What is made from cooked stages: programs, permutation indexes and C++.
#pragma once

#include "cook/stages.hpp"

namespace shaderc_cook {

/// Whatever needs a stage that failed keeps its old file, and counts as failed too.
void cook_derived(const Workspace& workspace, const StageResults& stages, CookResult& result);

}  // namespace shaderc_cook
