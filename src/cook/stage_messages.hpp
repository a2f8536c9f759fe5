// A stage's diagnostics, as the user is to see them.
#pragma once

#include "cache/stage_cache.hpp"
#include "cook/outcome.hpp"
#include "plan/plan.hpp"

namespace shaderc_cook {

/// With absolute paths.
std::vector<Diagnostic> diagnostics_of(const CompiledStage& stage, const StageRequest& request);

Choices choices_of(std::span<const std::size_t> jobs, const std::string& variant, const Plan& plan);

}  // namespace shaderc_cook
