// Bazel's persistent worker protocol, in JSON: each request on standard input is a command line.
#pragma once

#include <string_view>

#include "cli/commands.hpp"

namespace shaderc_cook {

inline constexpr std::string_view bazel_worker_option = "--persistent_worker";

/// Answers requests one after another, each on all cores, until standard input ends. Compilers stay warm, and under
/// --no-cache results are kept in memory. Those are found by the contents of their files, so they cannot be stale.
ExitStatus serve_bazel();

/// A worker has no sandbox, so it could read a file whose edits Bazel would then miss. This gives an error for each.
std::vector<Diagnostic> undeclared_inputs(const std::vector<std::string>& read,
                                          const std::vector<std::string>& declared);

}  // namespace shaderc_cook
