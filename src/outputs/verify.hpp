// Checking outputs against their own hashes and against each other, with no sources.
#pragma once

#include <string>
#include <vector>

#include "shaderc_cook/sidecar.hpp"

namespace shaderc_cook {

/// `path` names a module or one of its sidecars.
Result<Sidecar> verified_sidecar(const std::string& path);

/// For the table of output kinds.
Result<void> verify_stage(const std::string& path);
Result<void> verify_program(const std::string& path);
Result<void> verify_index(const std::string& path);

struct Verification {
    std::size_t intact = 0;  ///< A module and its sidecar count once.
    std::vector<Diagnostic> errors{};
};

/// Takes files and folders.
Verification verify_outputs(const std::vector<std::string>& paths);

}  // namespace shaderc_cook
