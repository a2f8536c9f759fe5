#include "outputs/orphans.hpp"

#include "outputs/strays.hpp"
#include "platform/folders.hpp"
#include "platform/paths.hpp"
#include "runtime/diagnostics.hpp"

namespace shaderc_cook {
namespace {

bool is_source_gone(const Product& product, FileTable& files) {
    return product.source() && files.state(*product.source()).digest == Digest{};
}

/// What the record gives up, now that the plan is as it is.
struct Release {
    std::vector<ProductOutput> outputs{};
    std::vector<FileNumber> forgotten{};
    std::vector<Product> left_to_others{};  ///< Without our owners.
};

/// An owner whose outputs we now make was this input under an earlier name, or before it had a manifest.
std::set<Owner> predecessors_in(History& history, PlannedPaths& planned) {
    std::set<Owner> predecessors;
    for (const Product& product : history.earlier_products()) {
        if (!planned.plan().owners.empty() && planned.contains(history.files().path(product.outputs[0].file)))
            predecessors.insert(product.owners.begin(), product.owners.end());
    }
    return predecessors;
}

/// Whoever owned it: a module that is now a source, or the sidecar of an entry point that its module has lost.
bool is_superseded(const std::string& output, PlannedPaths& planned) {
    if (planned.plan().source_modules.contains(output)) return true;
    return kind_of_name(output) == OutputKind::sidecar && !planned.contains(output) &&
           planned.contains(module_path_for(output));
}

Release release_unplanned(History& history, PlannedPaths& planned, const std::set<std::string_view>& failed) {
    FileTable& files = history.files();
    std::unordered_set<FileNumber> remade;
    for (const Product& product : history.new_products()) remade.insert(product.outputs[0].file);
    const std::set<Owner> predecessors = predecessors_in(history, planned);
    const auto is_predecessor = [&](Owner owner) { return predecessors.contains(owner); };

    Release release;
    for (const Product& product : history.earlier_products()) {
        const FileNumber first = product.outputs[0].file;
        if (is_superseded(files.path(first), planned)) {
            move_to_end(release.outputs, product.outputs);
            release.forgotten.push_back(first);
            continue;
        }
        if (planned.contains(files.path(first))) {
            if (remade.contains(first)) move_to_end(release.outputs, product.outputs);
            continue;
        }
        if (product.source() ? failed.contains(files.path(*product.source())) : !failed.empty()) continue;
        Product rest = product;
        const bool was_ours = std::erase_if(rest.owners, [&](Owner owner) { return planned.plan().owns(owner); }) != 0;
        if (!was_ours && std::ranges::none_of(rest.owners, is_predecessor)) continue;
        if (rest.owners.empty() || is_source_gone(rest, files)) {
            move_to_end(release.outputs, product.outputs);
            release.forgotten.push_back(first);
        } else if (was_ours) {
            release.left_to_others.push_back(std::move(rest));
        }
    }
    for (const PendingWrite& write : history.unfinished_writes()) {
        if (!planned.plan().owns(write.owner) || planned.contains(write.path)) continue;
        release.outputs.push_back({files.number_of(write.path), write.digest});
        release.forgotten.push_back(release.outputs.back().file);
    }
    std::erase_if(release.outputs,
                  [&](const ProductOutput& output) { return planned.contains(files.path(output.file)); });
    return release;
}

/// Those that an earlier cook left beside modules that no longer get one.
std::set<std::string> outdated_sidecars(const OutputPlan& plan) {
    std::set<std::string> sidecars;
    for (const std::string& module : plan.bare_modules) {
        if (has_outdated_sidecar(module)) sidecars.insert(sidecar_path_for(module));
    }
    return sidecars;
}

/// With no record of its own, a cook cannot tell whose they are, and so leaves them.
std::vector<Diagnostic> warnings_of_strays(History& history, std::vector<std::string> strays) {
    if (strays.empty()) return {};
    std::set<std::string_view> wanted_by_others;
    for (const PendingWrite& write : history.unfinished_writes()) wanted_by_others.insert(write.path);
    for (const Product& product : history.earlier_products()) {
        if (is_source_gone(product, history.files())) continue;
        for (const ProductOutput& output : product.outputs) wanted_by_others.insert(history.files().path(output.file));
    }
    std::erase_if(strays, [&](const std::string& path) { return wanted_by_others.contains(path); });
    if (strays.empty()) return {};
    return {{strays.front(), 0,
             concat("this cook does not make this file",
                    strays.size() == 1 ? "" : " or " + counted(strays.size() - 1, "other"),
                    ", and no record says that it once did; remove what --check lists, or give --shared-output"),
             Severity::warning}};
}

/// After a rename that changed only letter case, the disk still has the old spelling of the file or of its folders.
void respell(std::string old_path, PlannedPaths& planned) {
    const std::string* wanted = planned.other_spelling_of(old_path);
    if (wanted == nullptr) return;
    std::string new_path = *wanted;
    for (; old_path != new_path && new_path != planned.plan().root && !is_root(old_path);
         old_path.resize(folder_of(old_path).size()), new_path.resize(folder_of(new_path).size())) {
        const std::string renamed = join_path(folder_of(old_path), file_name_of(new_path));
        // By way of a third name, since some systems do nothing when both names lead to one file.
        const std::string aside = join_path(folder_of(old_path), ".shaderc-cook-respelled");
        if (renamed == old_path || is_link(old_path) || is_link(renamed)) continue;
        if (stamp_of(aside).kind == FileKind::missing && rename_file(old_path, aside))
            std::ignore = rename_file(aside, renamed);
    }
}

void remove_empty_folders(const std::set<std::string>& folders, const OutputPlan& plan) {
    const std::set<std::string_view> source_folders(plan.source_folders.begin(), plan.source_folders.end());
    const auto may_go = [&](const std::string& folder) {
        return folder != plan.root && is_within(folder, plan.root) && !source_folders.contains(folder);
    };
    for (std::string folder : folders) {
        while (may_go(folder) && remove_empty_folder(folder)) folder = std::string(folder_of(folder));
    }
}

}  // namespace

Removal remove_orphans(History& history, PlannedPaths& planned, const std::set<std::string_view>& failed) {
    const OutputPlan& plan = planned.plan();
    const auto is_ours = [&](const Product& product) {
        return std::ranges::any_of(product.owners, [&](Owner owner) { return plan.owns(owner); });
    };
    const bool lacks_record = !plan.owners.empty() && std::ranges::none_of(history.earlier_products(), is_ours);
    if (history.has_kept_everything() && !lacks_record) return {};

    Release release = release_unplanned(history, planned, failed);
    std::set<std::string> orphans = outdated_sidecars(plan);
    std::set<std::string> folders;
    for (const ProductOutput& output : release.outputs) {
        const std::string& path = history.files().path(output.file);
        if (history.files().output_digest(output.file) == output.digest && !planned.reaches(path)) orphans.insert(path);
        respell(path, planned);
        folders.emplace(folder_of(path));
    }
    Removal removal;
    for (const std::string& path : orphans) {
        if (is_link(path)) continue;  // The user made that.
        if (const auto removed = remove_file(path)) {
            removal.removed.push_back(path);
        } else {
            removal.diagnostics.push_back(removed.error());
            release.forgotten.clear();  // So that the next cook tries again.
        }
    }
    for (const FileNumber output : release.forgotten) history.forget(output);
    for (Product& product : release.left_to_others) history.amend(std::move(product));
    if (!plan.is_beside_sources) remove_empty_folders(folders, plan);
    if (const auto strays = lacks_record && !plan.is_shared ? find_strays(planned) : Strays{}) {
        for (const std::string& path : strays->misspelled) respell(path, planned);
        move_to_end(removal.diagnostics, warnings_of_strays(history, strays->unplanned));
    }
    return removal;
}

Result<std::vector<Finding>> find_orphans(PlannedPaths& planned) {
    std::set<std::string> orphans = outdated_sidecars(planned.plan());
    std::vector<Finding> findings;
    if (!planned.plan().owners.empty() && !planned.plan().is_shared) {
        const auto strays = find_strays(planned);
        if (!strays) return strays.error();
        orphans.insert(strays->unplanned.begin(), strays->unplanned.end());
        for (const std::string& path : strays->misspelled)
            findings.push_back({*planned.other_spelling_of(path), FindingKind::stale, {"the disk spells it " + path}});
    }
    for (const std::string& path : orphans) findings.push_back({path, FindingKind::orphaned});
    return findings;
}

}  // namespace shaderc_cook
