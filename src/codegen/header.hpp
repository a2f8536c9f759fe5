// The C++ header of `--header`. It is a function of interfaces alone. docs/cpp.md shows what it holds.
#pragma once

#include <span>
#include <string>

#include "codegen/options.hpp"
#include "shaderc_cook/permutations.hpp"
#include "shaderc_cook/program.hpp"
#include "shaderc_cook/reflection.hpp"
#include "shaderc_cook/sidecar.hpp"

namespace shaderc_cook {

/// A stage's or program's place among its permutations.
struct HeaderName {
    std::string family{};       ///< The source's name, or the program's in the manifest.
    Permutation permutation{};  ///< Its `file` counts from the output folder.
    bool has_permutations = false;
    bool is_one_of_several_entries = false;  ///< Of a foreign module, which the variant tells apart.
};

struct HeaderStage {
    HeaderName name{};
    const Sidecar* sidecar = nullptr;
};

struct HeaderProgram {
    HeaderName name{};
    const Program* program = nullptr;
    std::vector<const Sidecar*> stages{};  ///< Of its modules. Each is also among the header's stages.
};

std::string generate_header(std::span<const HeaderStage> stages, std::span<const HeaderProgram> programs,
                            const CodegenOptions& options);

}  // namespace shaderc_cook
