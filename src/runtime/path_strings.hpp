// Paths as strings with forward slashes. Nothing here asks the disk. std::filesystem::path allocates for each
// component, which costs more than the system calls of a run that has nothing to do.
#pragma once

#include <string>
#include <string_view>

namespace shaderc_cook {

#ifdef _WIN32
inline constexpr bool paths_have_drives = true;
#else
inline constexpr bool paths_have_drives = false;
#endif

/// "/" or, on Windows, also "C:/" or "//server/share/". Empty for a relative path.
std::string_view root_of(std::string_view path);

inline bool is_absolute(std::string_view path) { return !root_of(path).empty(); }
inline bool is_root(std::string_view path) { return !path.empty() && root_of(path) == path; }

std::string with_forward_slashes(std::string_view path);

/// `name` inside `folder`, with no clean-up. An absolute `name` stands alone.
std::string join_path(std::string_view folder, std::string_view name);

/// The way from folder `base` to `path`. Both are absolute, without "." or "..". There is no way to
/// another drive, so then it is `path` itself.
std::string relative_path(std::string_view path, std::string_view base);

/// A path for people to read: from `base`, unless that is empty or far away.
std::string shown_from(std::string_view base, const std::string& path);

/// Empty for a bare file name. A root is its own folder.
std::string_view folder_of(std::string_view path);
std::string_view file_name_of(std::string_view path);

/// True for the folder itself too.
bool is_within(std::string_view path, std::string_view folder);

}  // namespace shaderc_cook
