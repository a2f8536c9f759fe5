// The manifest's patterns: `*`, `?`, `[a-z]`, `{a,b}`, and `**` for any number of folders. Letter case is ignored, so
// that a manifest means the same on every file system.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "shaderc_cook/result.hpp"

namespace shaderc_cook {

class Glob {
public:
    static constexpr std::size_t max_alternatives = 1024;

    /// A pattern without a slash matches a name at any depth. The error has only a message.
    static Result<Glob> parse(std::string_view pattern);

    /// `path` is relative, with forward slashes.
    [[nodiscard]] bool matches(std::string_view path) const;

private:
    std::vector<std::vector<std::string>> alternatives_;  ///< Braces expanded, then split at slashes.
};

inline constexpr std::string_view wildcards = "*?[{";

inline bool has_wildcard(std::string_view pattern) {
    return pattern.find_first_of(wildcards) != std::string_view::npos;
}

/// The folders before the first wildcard; the whole of a plain path.
std::string_view fixed_part_of(std::string_view pattern);

}  // namespace shaderc_cook
