// Source files and headers, made ready for glslang.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <unordered_map>

#include "cache/digest.hpp"

namespace shaderc_cook {

inline constexpr std::uint64_t max_source_bytes = std::uint64_t{64} << 20;

/// Stands for the contents of a file that cannot be read, or whose folder cannot be searched.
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
    /// `announce` is told of each path before it is read.
    std::shared_ptr<const Source> load(const std::string& path);

    /// The existing path that differs from this one only in letter case, or else an empty string.
    std::string in_other_case(const std::string& path);

    void clear();

    std::function<void(const std::string& path)> announce = [](const std::string& /*path*/) {};

private:
    /// For each folder that was listed, its names by their lower-case form.
    std::unordered_map<std::string, std::unordered_map<std::string, std::string>> listings_;
    std::unordered_map<std::string, std::shared_ptr<const Source>> sources_;
    std::size_t bytes_held_ = 0;
};

/// What follows `#version` on the first line of code, such as "450" or "310 es"; empty if that line is something
/// else. glslang builds its tables of built-ins once for each of these.
std::string version_of(std::string_view text);

}  // namespace shaderc_cook
