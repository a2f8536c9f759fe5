// Checking outputs against their own hashes and against each other, with no sources.
#pragma once

#include <string>
#include <vector>

#include "shaderc_cook/sidecar.hpp"

namespace shaderc_cook {

/// The bytes of a module, sidecar, program file or index.
Loaded<std::string> read_output(const std::string& path);

template <class T>
Loaded<T> load_output(const std::string& path, Loaded<T> (*parse)(std::string_view json, std::string_view file)) {
    const auto json = read_output(path);
    if (!json) return json.error();
    return parse(*json, path);
}

/// `path` names a module or one of its sidecars.
Loaded<Sidecar> verified_sidecar(const std::string& path);

/// For the table of output kinds.
Result<void> verify_stage(const std::string& path);
Result<void> verify_program(const std::string& path);
Result<void> verify_index(const std::string& path);
Result<void> verify_pack(const std::string& path);

struct Verification {
    std::size_t intact = 0;  ///< A module and its sidecar count once.
    std::vector<Diagnostic> errors{};
};

/// Takes files and folders.
Verification verify_outputs(const std::vector<std::string>& paths);

}  // namespace shaderc_cook
