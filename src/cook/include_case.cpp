#include "cook/include_case.hpp"

#include "platform/folders.hpp"
#include "platform/paths.hpp"
#include "runtime/strings.hpp"
#include "runtime/text.hpp"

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

/// The first directive among these files that has `name` in it; or else the stage as a whole.
Diagnostic place_of(std::string_view name, const StageRequest& request, std::span<const Probe> probes) {
    for (const Probe& probe : probes) {
        const std::string path = path_of(probe, request);
        const auto contents = read_file(path, max_source_bytes);
        const auto text = contents ? decode_text(contents->bytes) : contents.error();
        if (!text) continue;
        std::uint32_t number = 0;
        for (const std::string_view line : split(*text, '\n')) {
            ++number;
            const std::size_t keyword = trimmed(line).starts_with('#') ? line.find("include") : std::string_view::npos;
            if (line.find(name, keyword) != std::string_view::npos)
                return {clean_path(path), number, {}, Severity::warning, excerpt_of(*text, number)};
        }
    }
    return {request.source, 0, {}, Severity::warning};
}

}  // namespace

const std::optional<std::string>& IncludeCaseCheck::other_spelling(const std::string& path) {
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

std::vector<Diagnostic> IncludeCaseCheck::warnings_for(const StageRequest& request, const std::vector<Probe>& probes) {
    std::vector<Diagnostic> warnings;
    const std::lock_guard lock(mutex_);
    for (std::size_t i = 1; i < probes.size(); ++i) {
        for (Probe step = probes[i]; !step.path.empty() && !is_root(step.path);
             step.path.resize(folder_of(step.path).size())) {
            const std::string_view name = file_name_of(step.path);
            const auto& on_disk = name == ".." ? std::nullopt : other_spelling(path_of(step, request));
            if (!on_disk || stamp_of(path_of(probes[i], request)).kind != FileKind::regular) continue;
            Diagnostic warning = place_of(name, request, std::span(probes).first(i));
            warning.message =
                concat("the disk spells \"", name, "\" as \"", *on_disk, "\", so this #include will fail on Linux");
            if (std::find(warnings.begin(), warnings.end(), warning) == warnings.end())
                warnings.push_back(std::move(warning));
        }
    }
    return warnings;
}

}  // namespace shaderc_cook
