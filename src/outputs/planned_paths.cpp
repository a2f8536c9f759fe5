#include "outputs/planned_paths.hpp"

#include "platform/paths.hpp"
#include "runtime/strings.hpp"

namespace shaderc_cook {

const std::vector<std::string>& PlannedPaths::sorted() {
    std::call_once(is_sorted_, [&] {
        sorted_ = plan_.all_paths();
        std::sort(sorted_.begin(), sorted_.end());
    });
    return sorted_;
}

const std::multimap<std::string, std::string_view>& PlannedPaths::by_real_path() {
    std::call_once(is_resolved_, [&] {
        std::map<std::string, std::string> real_folders;
        for (const std::string& path : sorted()) {
            const std::string target = final_target(path);
            const auto [folder, is_new] = real_folders.try_emplace(std::string(folder_of(target)));
            if (is_new) folder->second = resolve_links(folder->first);
            by_real_path_.emplace(join_path(folder->second, file_name_of(target)), path);
        }
    });
    return by_real_path_;
}

bool PlannedPaths::contains(const std::string& path) {
    return std::binary_search(sorted().begin(), sorted().end(), path);
}

const std::string* PlannedPaths::other_spelling_of(const std::string& path) {
    std::call_once(is_folded_, [&] {
        for (const std::string& planned : sorted()) by_folded_path_.emplace(folded_case(planned), &planned);
    });
    const auto found = by_folded_path_.find(folded_case(path));
    if (found == by_folded_path_.end() || *found->second == path) return nullptr;
    const FileStamp stamp = stamp_of(path);
    return stamp.kind == FileKind::regular && stamp.id == stamp_of(*found->second).id ? found->second : nullptr;
}

bool PlannedPaths::reaches(const std::string& path) {
    return contains(path) || other_spelling_of(path) != nullptr || by_real_path().contains(resolve_links(path));
}

Result<void> PlannedPaths::check_is_apart(const std::string& output) {
    const auto [first, last] = by_real_path().equal_range(resolve_links(final_target(output)));
    const auto other = std::find_if(first, last, [&](const auto& entry) { return entry.second != output; });
    if (other == last) return {};
    return Diagnostic{output, 0, concat("a link makes this the same file as ", other->second, "; remove the link")};
}

}  // namespace shaderc_cook
