#include "platform/disk_names.hpp"

#include "platform/folders.hpp"
#include "platform/paths.hpp"

namespace shaderc_cook {
namespace {

/// Spares a disk that heeds letter case the listing of a folder.
bool may_be_misspelled(const std::string& path) {
    std::string flipped = path;
    for (char& c : std::span(flipped).last(file_name_of(path).size())) {
        if ((c | ' ') >= 'a' && (c | ' ') <= 'z') c ^= ' ';
    }
    return stamp_of(flipped).kind != FileKind::missing;
}

}  // namespace

const std::optional<std::string>& DiskNames::other_spelling(const std::string& path) {
    const auto [known, is_new] = spellings_.try_emplace(path);
    if (!is_new || !may_be_misspelled(path)) return known->second;
    const auto [listing, is_unlisted] = listings_.try_emplace(std::string(folder_of(path)));
    if (const auto entries = is_unlisted ? list_folder(listing->first) : Diagnostic{}) {
        for (const FolderEntry& entry : *entries) {
            // Two names that fold alike show a disk that heeds case, where both are right.
            if (const auto [name, is_alone] = listing->second.emplace(folded_case(entry.name), entry.name); !is_alone)
                name->second.clear();
        }
    }
    const auto name = listing->second.find(folded_case(file_name_of(path)));
    if (name != listing->second.end() && !name->second.empty() && name->second != file_name_of(path) &&
        stamp_of(path).kind != FileKind::missing)
        known->second = name->second;
    return known->second;
}

std::string DiskNames::as_on_disk(const std::string& path) {
    const std::optional<std::string>& name = other_spelling(path);
    return name ? join_path(folder_of(path), *name) : path;
}

}  // namespace shaderc_cook
