// What the system makes of a path: the working folder, links, and other names for one file.
#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "runtime/path_strings.hpp"

namespace shaderc_cook {

std::string current_folder();

/// `path` counted from `base`, without "." or "..". A ".." after a link goes where the system would take it.
/// `spelled` may be in any form that the system takes.
std::string absolute_path(std::string_view spelled, std::string_view base);

/// The same for a path that is absolute already.
inline std::string clean_path(std::string_view path) { return absolute_path(path, {}); }

/// For a path as the user typed it.
bool is_spelled_absolute(std::string_view spelled);

/// Equal for two paths that a disk which ignores letter case takes for one.
std::string folded_case(std::string_view path);

bool is_link(const std::string& path);

/// What one link points to, as an absolute path.
std::string link_target(const std::string& link);

/// The file that writing to `path` reaches, which need not exist yet. Links among the folders stay as they are.
std::string final_target(std::string path);

/// Calls `visit` for a path, for each folder above it, and for the same of each link's target among those. Changing
/// any of them changes what the path means. `visit` returns false for one that it has seen before.
void for_each_step_to(std::string path, const std::function<bool(const std::string& step)>& visit);

/// Another name for a file, which a build system takes for another file. With a `working_folder` that holds the
/// file, the name counts from the working folder of whoever uses it.
std::string alias_of(const std::string& path, std::string_view working_folder = {});

/// The running program's file.
std::string executable_path();

/// With every link followed, as far as the path exists.
std::string resolve_links(const std::string& path);

}  // namespace shaderc_cook
