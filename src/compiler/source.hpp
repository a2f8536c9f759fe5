// Source files and headers, made ready for glslang.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "shaderc_cook/compile_options.hpp"
#include "shaderc_cook/result.hpp"

namespace shaderc_cook {

inline constexpr std::uint64_t max_source_bytes = std::uint64_t{64} << 20;

/// Equal for two paths to one file, which is what `#pragma once` goes by.
using SourceIdentity = std::pair<std::uint64_t, std::uint64_t>;

struct Source {
    bool exists = false;
    SourceIdentity identity{};
    std::string text{};                 ///< Decoded and shielded.
    std::optional<Diagnostic> error{};  ///< Why a file that exists has no text.
};

Source source_from(std::string_view bytes, SourceIdentity identity);

/// The compiler's only way to files.
struct SourceReader {
    std::function<std::shared_ptr<const Source>(const std::string& path)> read;

    /// Ends the sentence "cannot include x: " after none of these paths had a file.
    std::function<std::string(const std::vector<std::string>& tried)> why_missing;
};

/// What follows `#version` on the first line of code, such as "450" or "310 es"; empty if that line is something
/// else. glslang builds its tables of built-ins once for each of these.
std::string version_of(std::string_view text);

/// The same, unless the options force another.
std::string version_of(std::string_view text, const CompileOptions& options);

}  // namespace shaderc_cook
