// What is made from cooked stages: programs, permutation indexes, C++ and the pack.
#pragma once

#include "cook/stages.hpp"

namespace shaderc_cook {

struct DerivedResults {
    std::vector<Outcome> programs{};
    std::vector<Outcome> generated{};  ///< Indexes, C++ and the pack.
    std::vector<Finding> findings{};
};

/// Whatever needs a stage that failed keeps its old file, and counts as failed too.
DerivedResults cook_derived(const Plan& plan, const StageResults& stages, OutputFolder& folder, bool is_forced);

}  // namespace shaderc_cook
