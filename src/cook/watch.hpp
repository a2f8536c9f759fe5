// Cooking again on each change, with the compilers kept warm.
#pragma once

#include "cook/cook.hpp"

namespace shaderc_cook {

/// Calls `on_cook` after each cook, until that returns false. Fails only if the system will not watch files.
Result<void> watch(CookRequest request, const Progress& progress,
                   const std::function<bool(const CookResult&)>& on_cook);

}  // namespace shaderc_cook
