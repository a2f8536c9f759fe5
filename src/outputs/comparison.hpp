// What changed between two sidecars, program files, output folders or packs.
#pragma once

#include <variant>

#include "shaderc_cook/program.hpp"
#include "shaderc_cook/sidecar.hpp"

namespace shaderc_cook {

using SidecarOrProgram = std::variant<Sidecar, Program>;

/// Goes by the contents, since users name these files as they like. A module stands for its sidecar.
Result<SidecarOrProgram> load_sidecar_or_program(const std::string& path);

/// `name` is a stage's or program's name or file.
Result<SidecarOrProgram> load_from_pack(const std::string& path, const std::string& name);

struct Comparison {
    std::vector<std::string> lines;
    bool differs = false;  ///< In an interface. A change of code alone gets a line, and does not count.
};

Result<Comparison> compare_outputs(const std::string& before, const std::string& after);

}  // namespace shaderc_cook
