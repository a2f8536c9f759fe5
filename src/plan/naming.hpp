// File names for permutations: readable, stable, and safe in Make and on Windows.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "plan/settings.hpp"

namespace shaderc_cook {

/// Why this cannot be a variant's or program's name; empty if it can.
std::string plain_name_problem(std::string_view name);

/// Why this cannot be a manifest's "name"; empty if it can.
std::string name_template_problem(std::string_view name_template);

/// ".query.FOG-1.SHADOWS-0", or nothing for a source that has no permutations.
std::string permutation_suffix(std::string_view variant, std::span<const Define> choices);

/// The module's path from the output folder. `source_name` is such a path too, without ".glsl". Whatever the template
/// leaves out of the variant and the choices is added before ".spv", so that permutations stay apart.
/// The error has only a message.
Result<std::string> module_name(std::string_view source_name, const Family& family, std::size_t permutation);

}  // namespace shaderc_cook
