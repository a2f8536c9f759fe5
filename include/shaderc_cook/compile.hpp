// The compiler as a library: GLSL in; a module, its sidecar and diagnostics out. See docs/compiler.md.
//
//     const auto shader = shaderc_cook::compile("graph.frag", text, {.optimize = Optimization::performance});
//     for (const Diagnostic& diagnostic : shader.diagnostics) log(to_string(diagnostic));
//     if (shader) create_shader_module(shader.code, shader.sidecar->reflection);
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "shaderc_cook/compile_options.hpp"
#include "shaderc_cook/sidecar.hpp"

namespace shaderc_cook {

/// Gives a header's bytes, or nothing if there is no such header. The path is the `#include`'s name, joined to the
/// including file's folder or to one of `include_dirs`, with forward slashes and with "." and ".." worked out.
/// It is called on the compiling thread, once for each path. An exception from it becomes an error.
using ReadHeader = std::function<std::optional<std::string>(const std::string& path)>;

struct CompiledShader {
    std::vector<std::uint32_t> code{};  ///< Empty after an error.
    std::optional<Sidecar> sidecar{};   ///< Present with `code`, unless `reflect` is off.
    std::vector<Diagnostic> diagnostics{};

    explicit operator bool() const { return !code.empty(); }
};

/// Gives the bytes that the tool writes for the same text and options. `path` names the stage in messages, and its
/// extension gives the stage. No file is opened, and any number of threads may call this at once.
///
/// It runs in the caller's process and on the caller's stack, with no limit on time or memory.
CompiledShader compile(std::string_view path, std::string_view text, const CompileOptions& options = {},
                       const ReadHeader& read_header = {});

}  // namespace shaderc_cook
