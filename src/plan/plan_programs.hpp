// Which permutations of a program's stages go together: those whose shared defines, and variants, agree.
#pragma once

#include "plan/plan.hpp"

namespace shaderc_cook {

struct ProgramPlan {
    std::vector<NamedProgram> named{};
    std::vector<PlannedProgram> programs{};
    std::vector<PlannedIndex> indexes{};
};

/// The manifest's programs, for a plan that has its jobs.
Result<ProgramPlan> plan_programs(const Plan& plan);

}  // namespace shaderc_cook
