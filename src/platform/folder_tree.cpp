#include "platform/folder_tree.hpp"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "platform/folders.hpp"
#include "platform/paths.hpp"
#include "runtime/strings.hpp"

namespace shaderc_cook {
namespace {

class Walk {
public:
    Walk(const NameFilter& wants_name, const PathFilter& wants_path)
        : wants_name_(wants_name), wants_path_(wants_path) {}

    /// `real` is `path` with its links followed.
    Result<void> enter(const std::string& path, const std::string& real) {
        if (tree_.folders.size() == max_walked_folders) {
            return Diagnostic{tree_.folders.front(), 0,
                              concat("more than ", max_walked_folders,
                                     " folders below this one, counting each way "
                                     "that links lead to one")};
        }
        Listing& listing = listing_of(real);
        if (listing.error) return Diagnostic{path, 0, listing.error->message};
        listing.was_entered = true;
        tree_.folders.push_back(path);
        open_folders_.push_back(real);
        for (const Entry& entry : listing.entries) {
            std::string inner = join_path(path, entry.name);
            const bool is_folder = !entry.real_folder.empty();
            if (wants_path_ && !wants_path_(inner, is_folder)) continue;
            if (!is_folder) {
                tree_.files.push_back(std::move(inner));
            } else if (is_worth_entering(entry)) {
                if (auto entered = enter(inner, entry.real_folder); !entered) return entered;
            }
        }
        open_folders_.pop_back();
        return {};
    }

    FolderTree take() { return std::move(tree_); }

private:
    struct Entry {
        std::string name;
        std::string real_folder{};  ///< Empty for a file.
        bool is_link = false;
    };

    struct Listing {
        std::vector<Entry> entries;  ///< Subfolders and wanted names, sorted.
        std::optional<Diagnostic> error;
        bool was_entered = false;
        bool is_barren = false;  ///< No wanted name is below it.
    };

    Listing& listing_of(const std::string& real) {
        const auto [slot, is_new] = listings_.try_emplace(real);
        Listing& listing = slot->second;
        if (!is_new) return listing;
        auto found = list_folder(real);
        if (!found) {
            listing.error = found.error();
            return listing;
        }
        for (FolderEntry& entry : *found) {
            if (entry.name.starts_with('.')) continue;
            if (entry.kind == FileKind::folder) {
                const std::string inner = join_path(real, entry.name);
                listing.entries.push_back({entry.name, entry.is_link ? resolve_links(inner) : inner, entry.is_link});
            } else if (wants_name_(entry.name)) {
                listing.entries.push_back({std::move(entry.name)});
            }
        }
        std::sort(listing.entries.begin(), listing.entries.end(),
                  [](const Entry& a, const Entry& b) { return a.name < b.name; });
        return listing;
    }

    [[nodiscard]] bool leads_back_up(const Entry& entry) const {
        return entry.is_link && std::ranges::any_of(open_folders_, [&](const std::string& open) {
                   return is_within(open, entry.real_folder);
               });
    }

    bool is_worth_entering(const Entry& entry) {
        if (leads_back_up(entry)) return false;
        Listing& listing = listing_of(entry.real_folder);
        return !listing.was_entered || has_wanted_name_below(listing);
    }

    /// Looks at each folder once, however many ways lead to it.
    bool has_wanted_name_below(Listing& start) {
        std::vector<Listing*> found{&start};
        std::unordered_set<const Listing*> seen{&start};
        bool depends_on_the_way_here = false;
        for (std::size_t next = 0; next < found.size(); ++next) {
            if (found[next]->is_barren) continue;
            for (const Entry& entry : found[next]->entries) {
                if (entry.real_folder.empty()) return true;
                if (leads_back_up(entry)) {
                    depends_on_the_way_here |= !is_within(open_folders_.front(), entry.real_folder);
                } else if (Listing& inner = listing_of(entry.real_folder); seen.insert(&inner).second) {
                    found.push_back(&inner);
                }
            }
        }
        for (Listing* listing : found) listing->is_barren |= !depends_on_the_way_here;
        return false;
    }

    const NameFilter& wants_name_;
    const PathFilter& wants_path_;
    FolderTree tree_;
    std::unordered_map<std::string, Listing> listings_;  ///< By real path.
    std::vector<std::string> open_folders_;              ///< Real paths, from the root down.
};

}  // namespace

Result<FolderTree> walk_folder(const std::string& root, const NameFilter& wants_name, const PathFilter& wants_path) {
    Walk walk(wants_name, wants_path);
    if (auto entered = walk.enter(root, resolve_links(root)); !entered) return entered.error();
    return walk.take();
}

}  // namespace shaderc_cook
