// Source files and headers, made ready for glslang.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <unordered_map>

#include "compiler/digest.hpp"

namespace shaderc_cook {

inline constexpr std::uint64_t max_source_bytes = std::uint64_t{64} << 20;

/// Stands for the contents of a regular file that cannot be read.
inline constexpr Digest unreadable_file{0, 1};

struct Source {
    FileKind kind = FileKind::missing;
    FileState state{};   ///< Of the very bytes in `text`.
    std::string text{};  ///< Decoded and shielded.
    MaybeError error{};  ///< Why a regular file has no text.
};

/// Reads each file once, for as long as the files are taken not to change.
class SourceCache {
public:
    std::shared_ptr<const Source> load(const std::string& path);
    void clear();

private:
    std::unordered_map<std::string, std::shared_ptr<const Source>> sources_;
    std::size_t bytes_held_ = 0;
};

/// What follows `#version` on the first line of code, such as "450" or "310 es"; empty if that line is something
/// else. glslang builds its tables of built-ins once for each of these.
std::string version_of(std::string_view text);

}  // namespace shaderc_cook
