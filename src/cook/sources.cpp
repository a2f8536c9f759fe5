#include "cook/sources.hpp"

#include <algorithm>

#include "platform/folders.hpp"
#include "platform/paths.hpp"
#include "runtime/strings.hpp"

namespace shaderc_cook {
namespace {

class Walk {
public:
    explicit Walk(const std::function<bool(const std::string&, bool)>& is_wanted) : is_wanted_(is_wanted) {}

    MaybeError enter(const std::string& folder) {
        if (tree_.folders.size() == max_walked_folders) {
            return Diagnostic{tree_.folders.front(), 0,
                              concat("more than ", max_walked_folders, " folders below this one")};
        }
        auto entries = list_folder(folder);
        if (!entries) return entries.error();
        std::sort(entries->begin(), entries->end(), [](const auto& a, const auto& b) { return a.name < b.name; });
        tree_.folders.push_back(folder);
        open_folders_.push_back(folder);
        for (const FolderEntry& entry : *entries) {
            if (entry.name.starts_with('.')) continue;
            std::string path = join_path(folder, entry.name);
            const bool is_folder = entry.kind == FileKind::folder;
            if (!is_wanted_(path, is_folder) || (is_folder && entry.is_link && leads_back_up(path))) continue;
            if (!is_folder) {
                tree_.files.push_back(std::move(path));
            } else if (MaybeError error = enter(path)) {
                return error;
            }
        }
        open_folders_.pop_back();
        return std::nullopt;
    }

    FolderTree take() { return std::move(tree_); }

private:
    [[nodiscard]] bool leads_back_up(const std::string& link) const {
        const std::string target = resolve_links(link);
        return std::any_of(open_folders_.begin(), open_folders_.end(),
                           [&](const std::string& open) { return is_within(resolve_links(open), target); });
    }

    const std::function<bool(const std::string&, bool)>& is_wanted_;
    FolderTree tree_;
    std::vector<std::string> open_folders_;
};

}  // namespace

Result<FolderTree> walk_folder(const std::string& root,
                               const std::function<bool(const std::string&, bool)>& is_wanted) {
    Walk walk(is_wanted);
    if (MaybeError error = walk.enter(root)) return *error;
    return walk.take();
}

}  // namespace shaderc_cook
