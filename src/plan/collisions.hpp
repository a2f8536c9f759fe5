#pragma once

#include "plan/plan.hpp"

namespace shaderc_cook {

/// Fails if two things would be written to one file, or one over a source, or if the guard refuses a file that the user
/// named. `only_module` is as in Placement.
Result<void> check_destinations(const CookRequest& request, const Plan& plan, const std::string& only_module);

}  // namespace shaderc_cook
