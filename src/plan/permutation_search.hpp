// The combinations of a matrix that are listed, or that no exclusion forbids, found without trying them all.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "shaderc_cook/result.hpp"

namespace shaderc_cook {

/// For stages and for programs, in one cook.
inline constexpr std::size_t max_permutations = 250'000;

/// For a matrix that has a list or exclusions.
inline constexpr std::size_t max_searched_axes = 512;

/// A define and the values it takes. No value means "not defined".
struct Axis {
    std::string name{};
    std::vector<std::optional<std::string>> values{};
};

/// One position in `values` for each axis.
using Picks = std::vector<std::uint32_t>;

/// Stands in Picks for an axis that is left to the search.
inline constexpr std::uint32_t any_value = 0xFFFFFFFF;

/// Forbids the combinations in which each of these axes, all different, has one of these values.
struct Term {
    std::size_t axis = 0;
    std::vector<std::uint32_t> values{};
};
using Ban = std::vector<Term>;

/// Every way to complete one of `starts` that no ban forbids, in order. It stops one past `max_permutations`.
/// The error, which has only a message, is for bans so tangled that the search gets nowhere.
Result<std::vector<Picks>> search_permutations(std::span<const Axis> axes, std::span<const Ban> bans,
                                               std::vector<Picks> starts);

}  // namespace shaderc_cook
