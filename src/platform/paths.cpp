#include "platform/paths.hpp"

#include "platform/file_call.hpp"
#include "platform/files.hpp"
#include "runtime/strings.hpp"

namespace shaderc_cook {
namespace {

/// On Windows: forward slashes, no "//?/" in front, and a whole root with its drive letter in upper case.
std::string in_our_spelling(std::string_view spelled, std::string_view base) {
    if constexpr (!paths_have_drives) return std::string(spelled);
    std::string path = with_forward_slashes(spelled);
    if (path.starts_with("//?/UNC/")) path.erase(2, 6);
    if (path.starts_with("//?/")) path.erase(0, 4);
    if (path.size() > 1 && path[1] == ':') {
        if (path[0] >= 'a' && path[0] <= 'z') path[0] = static_cast<char>(path[0] - 'a' + 'A');
        if (is_absolute(path)) return path;
        return base.starts_with(path.substr(0, 2)) ? path.substr(2) : path.insert(2, "/");  // "C:x"
    }
    if (root_of(path) == "/" && !base.empty()) return join_path(root_of(base), path.substr(1));
    return is_root(path) && !path.ends_with('/') ? path + '/' : path;
}

/// For libuv's calls that fill a buffer and its size.
std::string path_from(int (*call)(char*, std::size_t*)) {
    constexpr std::size_t usual = 4096;
    constexpr std::size_t longest = std::size_t{3} * 32768;
    for (std::size_t size : {usual, longest}) {
        std::string path(size, '\0');
        if (call(path.data(), &size) == 0) return in_our_spelling(std::string_view(path).substr(0, size), {});
    }
    throw std::runtime_error("cannot find the working folder: it may have been removed");
}

}  // namespace

std::string current_folder() { return path_from(uv_cwd); }

std::string executable_path() { return path_from(uv_exepath); }

std::string absolute_path(std::string_view spelled, std::string_view base) {
    const std::string path = in_our_spelling(spelled, base);
    std::string result(is_absolute(path) ? root_of(path) : base);
    for (const std::string_view step : split(std::string_view(path).substr(root_of(path).size()), '/')) {
        if (step == "..") {
            result = std::string(folder_of(!paths_have_drives && is_link(result) ? resolve_links(result) : result));
        } else if (!step.empty() && step != ".") {
            append(result, result.ends_with('/') ? "" : "/", step);
        }
    }
    return result;
}

bool is_spelled_absolute(std::string_view spelled) { return is_absolute(in_our_spelling(spelled, {})); }

std::string folded_case(std::string_view path) {
    const bool is_ascii = std::ranges::all_of(path, [](char c) { return static_cast<unsigned char>(c) < 0x80; });
    return is_ascii ? lower_case(path) : unicode_lower_case(lower_case(path));
}

bool is_link(const std::string& path) { return look_at(path).is_link; }

std::string link_target(const std::string& link) {
    FileCall call(uv_fs_readlink, native_path(link).c_str());
    return absolute_path(call.status() < 0 ? "" : static_cast<const char*>(call.request().ptr), folder_of(link));
}

std::string final_target(std::string path) {
    constexpr int most_links = 40;  // As in Linux.
    for (int links = 0; links < most_links && is_link(path); ++links) path = link_target(path);
    return path;
}

void for_each_step_to(std::string path, const std::function<bool(const std::string&)>& visit) {
    for (; !is_root(path) && visit(path); path = std::string(folder_of(path))) {
        if (is_link(path)) for_each_step_to(link_target(path), visit);
    }
}

std::string resolve_links(const std::string& path) {
    FileCall call(uv_fs_realpath, native_path(path).c_str());
    if (call.status() >= 0) return in_our_spelling(static_cast<const char*>(call.request().ptr), {});
    if (is_root(path) || folder_of(path).empty()) return path;
    return join_path(resolve_links(std::string(folder_of(path))), file_name_of(path));
}

}  // namespace shaderc_cook
