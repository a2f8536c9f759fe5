// Which programs each entry of "sharedSets" means, and under which number.
#pragma once

#include "plan/plan.hpp"

namespace shaderc_cook {

/// Fills in each program's `shares` and `circle`.
Result<std::vector<NamedProgram>> with_set_shares(std::vector<NamedProgram> programs, const Manifest& manifest);

}  // namespace shaderc_cook
