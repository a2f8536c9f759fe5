#include "platform/paths.hpp"

#include <filesystem>

#include <fnmatch.h>
#include <sys/stat.h>

#include "runtime/strings.hpp"

namespace shaderc_cook {

std::string current_folder() { return std::filesystem::current_path(); }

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

bool name_matches(const std::string& pattern, const std::string& name) {
    return ::fnmatch(pattern.c_str(), name.c_str(), FNM_CASEFOLD) == 0;
}

std::filesystem::path system_path(const std::string& path) { return path; }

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
