// Paths as strings with forward slashes. std::filesystem::path allocates for each component, which costs more than
// the system calls of a run that has nothing to do.
#pragma once

#include <functional>
#include <string>
#include <string_view>

namespace shaderc_cook {

std::string current_folder();

inline bool is_absolute(std::string_view path) { return path.starts_with('/'); }

/// `name` inside `folder`, with no clean-up. An absolute `name` stands alone.
std::string join_path(std::string_view folder, std::string_view name);

/// `path` counted from `base`, without "." or "..". A ".." after a link goes where the system would take it.
std::string absolute_path(std::string_view path, std::string_view base);

/// The way from folder `base` to `path`; both come from `absolute_path`.
std::string relative_path(std::string_view path, std::string_view base);

/// Empty for a bare file name.
std::string_view folder_of(std::string_view path);
std::string_view file_name_of(std::string_view path);

/// True for the folder itself too.
bool is_within(std::string_view path, std::string_view folder);

/// Matches one file name against `*`, `?` and `[a-z]`, in any letter case.
bool name_matches(const std::string& pattern, const std::string& name);

bool is_link(const std::string& path);

/// What one link points to, as an absolute path.
std::string link_target(const std::string& link);

/// The file that writing to `path` reaches, which need not exist yet. Links among the folders stay as they are.
std::string final_target(std::string path);

/// Calls `visit` for a path, for each folder above it, and for the same of each link's target among those. Changing
/// any of them changes what the path means. `visit` returns false for one that it has seen before.
void for_each_step_to(std::string path, const std::function<bool(const std::string& step)>& visit);

/// Another name for a file, which no build system can reduce to the usual one. With a `working_folder` that holds the
/// file, the name counts from the working folder of whoever uses it.
std::string alias_of(const std::string& path, std::string_view working_folder = {});

/// The running program's file.
std::string executable_path();

/// With every link followed, as far as the path exists.
std::string resolve_links(const std::string& path);

}  // namespace shaderc_cook
