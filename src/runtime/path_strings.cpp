#include "runtime/path_strings.hpp"

#include "runtime/strings.hpp"

namespace shaderc_cook {

std::string_view root_of(std::string_view path) {
    if constexpr (paths_have_drives) {
        if (path.substr(std::min<std::size_t>(path.size(), 1)).starts_with(":/")) return path.substr(0, 3);
        if (path.starts_with("//")) {
            const std::size_t share = path.find('/', 2);
            const std::size_t end = share == std::string_view::npos ? share : path.find('/', share + 1);
            return end == std::string_view::npos ? path : path.substr(0, end + 1);
        }
    }
    return path.substr(0, path.starts_with('/') ? 1 : 0);
}

std::string with_forward_slashes(std::string_view path) {
    std::string text(path);
    std::replace(text.begin(), text.end(), '\\', '/');
    return text;
}

std::string join_path(std::string_view folder, std::string_view name) {
    if (folder.empty() || is_absolute(name)) return std::string(name);
    std::string path;
    path.reserve(folder.size() + name.size() + 1);
    append(path, folder, folder.ends_with('/') || name.empty() ? "" : "/", name);
    return path;
}

std::string relative_path(std::string_view path, std::string_view base) {
    if (root_of(path) != root_of(base)) return std::string(path);
    std::string way;
    for (; !is_within(path, base) && !base.empty(); base = folder_of(base)) way += "../";
    path.remove_prefix(base.size());
    if (path.starts_with('/')) path.remove_prefix(1);
    if (!path.empty()) return way.append(path);
    return way.empty() ? "." : way.substr(0, way.size() - 1);
}

std::string_view folder_of(std::string_view path) {
    const std::size_t slash = path.rfind('/');
    return slash == std::string_view::npos ? std::string_view{} : path.substr(0, std::max(slash, root_of(path).size()));
}

std::string_view file_name_of(std::string_view path) { return path.substr(path.rfind('/') + 1); }

bool is_within(std::string_view path, std::string_view folder) {
    return path.starts_with(folder) &&
           (path.size() == folder.size() || folder.ends_with('/') || path[folder.size()] == '/');
}

std::string shown_from(std::string_view base, const std::string& path) {
    if (base.empty() || !is_absolute(path)) return path;
    std::string relative = relative_path(path, base);
    return relative.starts_with("../../../") ? path : relative;
}

}  // namespace shaderc_cook
