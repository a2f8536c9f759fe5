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

/// Follows links, except those that lead back up. Leaves out names that start with a dot, such as `.git` and editors'
/// lock files, and whatever `is_wanted(path, is_folder)` refuses.
Result<FolderTree> walk_folder(const std::string& root, const std::function<bool(const std::string&, bool)>& is_wanted);

}  // namespace shaderc_cook
