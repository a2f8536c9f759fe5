// The manifest's patterns: `*`, `?`, `[a-z]`, `{a,b}`, and `**` for any number of folders. Letter case is ignored, so
// that a manifest means the same on every file system.
#pragma once

#include <set>
#include <string>
#include <string_view>
#include <unordered_map>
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
    friend class GlobSet;

    std::vector<std::vector<std::string>> alternatives_;  ///< Braces expanded, then split at slashes.
};

/// Finds which of many patterns match a path, without trying each. A pattern is filed under the rarest fixed start or
/// end among its names, and only those filed under a start or end of the path's names are tried.
class GlobSet {
public:
    /// The patterns must outlive this.
    explicit GlobSet(std::vector<const Glob*> globs);

    /// Positions in `globs`, in ascending order.
    [[nodiscard]] std::vector<std::size_t> matching(std::string_view path) const;

private:
    std::vector<const Glob*> globs_;
    std::unordered_map<std::string, std::vector<std::size_t>> by_anchor_;  ///< Under "" where nothing is fixed.
    std::set<std::size_t> anchor_lengths_;
};

inline constexpr std::string_view wildcards = "*?[{";

inline bool has_wildcard(std::string_view pattern) {
    return pattern.find_first_of(wildcards) != std::string_view::npos;
}

/// The folders before the first wildcard; the whole of a plain path.
std::string_view fixed_part_of(std::string_view pattern);

}  // namespace shaderc_cook
