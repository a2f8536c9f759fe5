#pragma once

#include "cli/console.hpp"
#include "cook/outcome.hpp"

namespace shaderc_cook {

/// A fault in a shared header, or in many permutations, is told once. A note then names the first output that it
/// struck, counts the others, and gives the choices that they all have.
void print_diagnostics(const std::vector<Outcome>& outcomes, Console& console);

}  // namespace shaderc_cook
