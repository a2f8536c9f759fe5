#include "platform/paths.hpp"

#include <filesystem>

#include <fnmatch.h>
#include <sys/stat.h>

#include "runtime/strings.hpp"

namespace shaderc_cook {

std::string current_folder() { return std::filesystem::current_path(); }

std::string join_path(std::string_view folder, std::string_view name) {
    if (folder.empty() || is_absolute(name)) return std::string(name);
    std::string path;
    path.reserve(folder.size() + name.size() + 1);
    append(path, folder, folder.ends_with('/') || name.empty() ? "" : "/", name);
    return path;
}

std::string absolute_path(std::string_view path, std::string_view base) {
    std::string result(is_absolute(path) ? "/" : base);
    for (const std::string_view step : split(path, '/')) {
        if (step == "..") {
            result = std::string(folder_of(is_link(result) ? resolve_links(result) : result));
        } else if (!step.empty() && step != ".") {
            append(result, result.ends_with('/') ? "" : "/", step);
        }
    }
    return result;
}

std::string relative_path(std::string_view path, std::string_view base) {
    std::string way;
    for (; !is_within(path, base) && !base.empty(); base = folder_of(base)) way += "../";
    path.remove_prefix(base.size());
    if (path.starts_with('/')) path.remove_prefix(1);
    if (!path.empty()) return way.append(path);
    return way.empty() ? "." : way.substr(0, way.size() - 1);
}

std::string_view folder_of(std::string_view path) {
    const std::size_t slash = path.rfind('/');
    return slash == std::string_view::npos ? std::string_view{} : path.substr(0, std::max<std::size_t>(slash, 1));
}

std::string_view file_name_of(std::string_view path) { return path.substr(path.rfind('/') + 1); }

bool is_within(std::string_view path, std::string_view folder) {
    return path.starts_with(folder) && (path.size() == folder.size() || folder == "/" || path[folder.size()] == '/');
}

bool name_matches(const std::string& pattern, const std::string& name) {
    return ::fnmatch(pattern.c_str(), name.c_str(), FNM_CASEFOLD) == 0;
}

bool is_link(const std::string& path) {
    struct stat status {};
    return ::lstat(path.c_str(), &status) == 0 && S_ISLNK(status.st_mode);
}

std::string link_target(const std::string& link) {
    std::error_code ignored;
    return absolute_path(std::filesystem::read_symlink(link, ignored).native(), folder_of(link));
}

std::string final_target(std::string path) {
    constexpr int most_links = 40;  // As in the kernel.
    for (int links = 0; links < most_links && is_link(path); ++links) path = link_target(path);
    return path;
}

void for_each_step_to(std::string path, const std::function<bool(const std::string&)>& visit) {
    for (; path != "/" && visit(path); path = std::string(folder_of(path))) {
        if (is_link(path)) for_each_step_to(link_target(path), visit);
    }
}

std::string alias_of(const std::string& path, std::string_view working_folder) {
    if (working_folder.empty() || !is_within(path, working_folder)) return "/proc/self/root" + path;
    return path == working_folder ? "/proc/self/cwd" : "/proc/self/cwd/" + relative_path(path, working_folder);
}

std::string executable_path() { return resolve_links("/proc/self/exe"); }

std::string resolve_links(const std::string& path) {
    std::error_code error;
    const std::filesystem::path resolved = std::filesystem::weakly_canonical(path, error);
    return error ? path : resolved.native();
}

}  // namespace shaderc_cook
