#pragma once

#include <vector>

#include "plan/plan.hpp"
#include "workers/scheduler.hpp"

namespace shaderc_cook {

/// A task for each of these jobs, which are sorted, with a guess at its work.
std::vector<Task> tasks_for(const Plan& plan, const std::vector<std::size_t>& jobs, unsigned threads);

}  // namespace shaderc_cook
