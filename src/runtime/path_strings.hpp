// Paths as strings with forward slashes. Nothing here asks the disk. std::filesystem::path allocates for each
// component, which costs more than the system calls of a run that has nothing to do.
#pragma once

#include <string>
#include <string_view>

namespace shaderc_cook {

inline bool is_absolute(std::string_view path) { return path.starts_with('/'); }

inline bool is_root(std::string_view path) { return path == "/"; }

/// `name` inside `folder`, with no clean-up. An absolute `name` stands alone.
std::string join_path(std::string_view folder, std::string_view name);

/// The way from folder `base` to `path`. Both are absolute, without "." or "..".
std::string relative_path(std::string_view path, std::string_view base);

/// Empty for a bare file name.
std::string_view folder_of(std::string_view path);
std::string_view file_name_of(std::string_view path);

/// True for the folder itself too.
bool is_within(std::string_view path, std::string_view folder);

}  // namespace shaderc_cook
