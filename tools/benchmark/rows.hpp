// The situations that the benchmark times. docs/performance.md describes each.
#pragma once

#include "workspace.hpp"

namespace shaderc_cook::benchmark {

using Rows = std::vector<Measurement>;

std::string row_name(std::string_view what, const TreeBuilds& builds);

/// A clean cook, and a fresh checkout with a restored cache. Ninja is slow enough to be optional.
Rows clean_rows(const TreeBuilds& builds, unsigned rounds, bool with_ninja);

/// `builds` has -O: a clean cook, and an edit that changes no code.
Rows optimized_rows(const TreeBuilds& builds, unsigned rounds);

/// One that nothing mentions, against a clean cook.
Rows new_define_rows(const TreeBuilds& builds, unsigned rounds);

Rows no_change_rows(const TreeBuilds& builds, unsigned rounds);

/// One edited stage, in a new process and under --watch. `more_edits` follow, to see whether memory grows.
Rows edit_rows(const TreeBuilds& builds, unsigned rounds, unsigned more_edits);

/// One edited stage as Bazel's action: a request to a worker, against a new process.
Rows bazel_worker_rows(const TreeBuilds& builds, unsigned rounds);

/// `shaderc_cook()` under Ninja: a clean build, one with no change, and one edit.
Rows cmake_rows(const TreeBuilds& builds, unsigned rounds);

/// link, verify, --check and generated C++.
Rows command_rows(const TreeBuilds& builds, unsigned rounds);

/// Getting a sidecar from a pack and from JSON, against reflecting its module with SPIRV-Cross.
Rows library_rows(const TreeBuilds& builds, unsigned rounds);

/// shaderc_cook::compiler against libshaderc and SPIRV-Cross, on one thread and from memory.
Rows compiler_rows(const TreeBuilds& builds, unsigned rounds);

/// 64 permutations of the tree's largest stage, with axes that it ignores and with axes that it uses.
Rows ignored_axes_rows(const TreeBuilds& builds, unsigned rounds);

/// `builds` has `engine_stages`: a clean cook of all their permutations.
Rows engine_rows(const TreeBuilds& builds, unsigned rounds);

/// Against a cook with no server: all hits, all misses, and all misses with uploads. The server is 20 ms away.
Rows remote_rows(const TreeBuilds& builds, unsigned rounds);

/// `tree` is a `permuted_stage` with `count` permutations, which no peer takes in a bearable time.
Rows permutation_rows(const std::filesystem::path& scratch, const Tree& tree, std::size_t count,
                      const Programs& programs);

}  // namespace shaderc_cook::benchmark
