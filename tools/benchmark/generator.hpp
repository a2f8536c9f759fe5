// Seeded shader trees. The same seed gives the same bytes on every platform.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>

namespace shaderc_cook::benchmark {

/// Contents by path.
using Tree = std::map<std::string, std::string>;

/// Vertex, fragment and compute stages of 20 to 40 lines, one in ten of them `#version 460`.
Tree small_stages(std::uint64_t seed, std::size_t count);

/// Fragment stages of a few hundred lines, with loops and nested calls for the optimizer to work on.
Tree heavy_stages(std::uint64_t seed, std::size_t count);

/// Each is 0 or 1.
inline constexpr std::array<std::string_view, 6> engine_axes{"UV", "NORMAL_MAP", "SHADOWS", "FOG", "DECALS", "WET"};

/// An engine's materials: fragment stages over a large header of macros and functions, and a manifest with
/// `engine_axes`. A stage ignores one axis in six, and NORMAL_MAP does nothing without UV.
Tree engine_stages(std::uint64_t seed, std::size_t count);

/// One stage, and a manifest that makes 500 permutations of it for each of `multiple`.
Tree permuted_stage(std::uint64_t seed, std::size_t multiple);

}  // namespace shaderc_cook::benchmark
