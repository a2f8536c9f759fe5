// Parts of file names that come from users' text: readable, stable, and safe in Make and on Windows.
#pragma once

#include <span>

#include "runtime/strings.hpp"
#include "shaderc_cook/permutations.hpp"
#include "shaderc_cook/reflection.hpp"

namespace shaderc_cook {

inline constexpr std::string_view module_suffix = ".spv";

inline bool is_safe_in_name(char c) { return is_word_character(c) || c == '-' || c == '.'; }

/// A define's value.
std::string safe_value(std::string_view value);

/// ".query.FOG-1.SHADOWS-0", or nothing for a source that has no permutations.
std::string permutation_suffix(std::string_view variant, std::span<const Define> choices);

/// The infixes that the sidecar of this entry point may have, the module's own first.
std::array<std::string, 3> possible_infixes(const std::string& entry_point, Stage stage);

/// What stands between a module's name and the suffix in the sidecar of a further entry point.
std::string entry_infix(const std::string& entry_point, std::optional<Stage> stage);

}  // namespace shaderc_cook
