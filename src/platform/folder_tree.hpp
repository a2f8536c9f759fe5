// Finding the files below a folder.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "shaderc_cook/result.hpp"

namespace shaderc_cook {

inline constexpr std::size_t max_walked_folders = 200'000;

struct FolderTree {
    std::vector<std::string> files{};  ///< Absolute, in the order of their names, folder by folder.
    std::vector<std::string> folders{};
};

using NameFilter = std::function<bool(std::string_view file_name)>;
using PathFilter = std::function<bool(const std::string& path, bool is_folder)>;

/// The files that both filters take. Leaves out names that start with a dot, such as `.git` and editors' lock files.
/// Follows links, except those that lead back up. A folder that links lead to again is entered again only if there is
/// a wanted name below it, so links that multiply cost no more than the files that they yield.
Result<FolderTree> walk_folder(const std::string& root, const NameFilter& wants_name,
                               const PathFilter& wants_path = {});

}  // namespace shaderc_cook
