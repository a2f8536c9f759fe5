// The C++ header of `--header`. It is a function of interfaces alone. docs/cpp.md shows what it holds.
#pragma once

#include <span>
#include <string>

#include "codegen/options.hpp"
#include "shaderc_cook/reflection.hpp"

namespace shaderc_cook {

struct HeaderStage {
    std::string file{};  ///< The module, from the output folder.
    std::uint64_t stable_hash = 0;
    const Reflection* reflection = nullptr;
    std::string entry{};  ///< Tells apart the entry points of a module that has several.
};

struct HeaderProgram {
    std::string file{};
    std::uint64_t stable_hash = 0;
    std::uint64_t pipeline_layout_hash = 0;
};

template <>
inline constexpr auto fields<HeaderProgram> = field_list(field("file", &HeaderProgram::file),
                                                         field("stableHash", &HeaderProgram::stable_hash),
                                                         field("pipelineLayoutHash",
                                                               &HeaderProgram::pipeline_layout_hash));

std::string generate_header(std::span<const HeaderStage> stages, std::span<const HeaderProgram> programs,
                            const CodegenOptions& options);

}  // namespace shaderc_cook
