// The part of Ledger that finds and removes leftover outputs.
#include <set>

#include "outputs/ledger.hpp"
#include "outputs/strays.hpp"
#include "platform/folders.hpp"
#include "platform/paths.hpp"
#include "shaderc_cook/sidecar.hpp"

namespace shaderc_cook {

/// Takes our owners off a product that is no longer planned. True if nobody else could want it.
bool Ledger::disown(const Product& product, const std::set<Owner>& predecessors) {
    Product rest = product;
    const bool was_ours = std::erase_if(rest.owners, [&](Owner owner) { return is_ours(owner); }) != 0;
    const auto is_predecessor = [&](Owner owner) { return predecessors.contains(owner); };
    if (!was_ours && std::none_of(rest.owners.begin(), rest.owners.end(), is_predecessor)) return false;
    const bool is_source_gone = rest.source() && files_.state(*rest.source()).digest == Digest{};
    if (!rest.owners.empty() && !is_source_gone) {
        if (was_ours) updated_.push_back(std::move(rest));
        return false;
    }
    forgotten_.insert(product.outputs[0].file);
    return true;
}

std::vector<ProductOutput> Ledger::release_unplanned(const CookResult& result) {
    // What a failure was to replace stays, under its old name, until the failure is mended.
    std::set<std::string_view> failed_sources;
    for (const auto* outcomes : {&result.stages, &result.programs}) {
        for (const Outcome& outcome : *outcomes) {
            if (outcome.status == Status::failed) failed_sources.insert(outcome.source);
        }
    }
    std::unordered_set<FileNumber> remade;
    for (const Product& product : updated_) remade.insert(product.outputs[0].file);

    // An owner whose outputs we now make was this input under an earlier name, or before it had a manifest.
    std::set<Owner> predecessors;
    for (const Product& product : record_.products) {
        if (!plan_.owners.empty() && planned_.contains(files_.path(product.outputs[0].file)))
            predecessors.insert(product.owners.begin(), product.owners.end());
    }

    std::vector<ProductOutput> released;
    for (const Product& product : record_.products) {
        const FileNumber first = product.outputs[0].file;
        const bool is_held =
            product.source() ? failed_sources.contains(files_.path(*product.source())) : !failed_sources.empty();
        if (planned_.contains(files_.path(first)) ? remade.contains(first)
                                                  : !is_held && disown(product, predecessors)) {
            released.insert(released.end(), product.outputs.begin(), product.outputs.end());
        }
    }
    for (const Claim& claim : record_.claims) {
        if (!is_ours(claim.owner) || planned_.contains(claim.path)) continue;
        released.push_back({files_.number_of(claim.path), claim.digest});
        forgotten_.insert(released.back().file);
    }
    std::erase_if(released, [&](const ProductOutput& output) { return planned_.contains(files_.path(output.file)); });
    return released;
}

/// Those that an earlier cook left beside modules that no longer get one.
std::set<std::string> Ledger::outdated_sidecars() const {
    std::set<std::string> sidecars;
    for (const Job& job : plan_.jobs) {
        if (!job.family->options.reflect && has_outdated_sidecar(job.output))
            sidecars.insert(sidecar_path_for(job.output));
    }
    return sidecars;
}

void Ledger::find_orphans(bool is_output_shared, CookResult& result) {
    std::set<std::string> orphans = outdated_sidecars();
    if (!plan_.owners.empty() && !is_output_shared) {
        const auto strays = find_strays(plan_, planned_);
        if (!strays) return result.diagnostics.push_back(strays.error());
        orphans.insert(strays->begin(), strays->end());
    }
    for (const std::string& path : orphans) findings_.push_back({path, FindingKind::orphaned});
}

/// With no record of its own, a cook cannot tell whose they are, and so leaves them.
void Ledger::warn_of_strays(CookResult& result) {
    auto strays = find_strays(plan_, planned_);
    if (!strays || strays->empty()) return;
    std::set<std::string_view> wanted_by_others;
    for (const Claim& claim : record_.claims) wanted_by_others.insert(claim.path);
    for (const Product& product : record_.products) {
        if (product.source() && files_.state(*product.source()).digest == Digest{}) continue;
        for (const ProductOutput& output : product.outputs) wanted_by_others.insert(files_.path(output.file));
    }
    std::erase_if(*strays, [&](const std::string& path) { return wanted_by_others.contains(path); });
    if (strays->empty()) return;
    result.diagnostics.push_back(
        {strays->front(), 0,
         concat("this cook does not make this file",
                strays->size() == 1 ? "" : " or " + counted(strays->size() - 1, "other"),
                ", and no record says that it once did; remove what --check lists, or give --shared-output"),
         Severity::warning});
}

void Ledger::remove_empty_folders(const std::set<std::string>& folders) const {
    const std::set<std::string_view> source_folders(plan_.source_folders.begin(), plan_.source_folders.end());
    const auto may_go = [&](const std::string& folder) {
        return folder != plan_.output_root && is_within(folder, plan_.output_root) && !source_folders.contains(folder);
    };
    for (std::string folder : folders) {
        while (may_go(folder) && remove_empty_folder(folder)) folder = std::string(folder_of(folder));
    }
}

void Ledger::remove_orphans(bool is_output_shared, CookResult& result) {
    if (is_dry_) return find_orphans(is_output_shared, result);
    const bool has_record = std::any_of(record_.products.begin(), record_.products.end(), [&](const Product& product) {
        return std::any_of(product.owners.begin(), product.owners.end(), [&](Owner owner) { return is_ours(owner); });
    });
    const bool is_all_kept = record_.claims.empty() && std::find(is_kept_.begin(), is_kept_.end(), 0) == is_kept_.end();
    if (is_all_kept && updated_.empty() && (has_record || plan_.owners.empty())) return;

    std::set<std::string> orphans = outdated_sidecars();
    std::set<std::string> folders;
    for (const ProductOutput& output : release_unplanned(result)) {
        const std::string& path = files_.path(output.file);
        if (files_.output_digest(output.file) == output.digest && !planned_.reaches(path)) orphans.insert(path);
        folders.emplace(folder_of(path));
    }
    for (const std::string& path : orphans) {
        if (is_link(path)) continue;  // The user made that.
        if (const MaybeError error = remove_file(path)) {
            result.diagnostics.push_back(*error);
            forgotten_.clear();  // So that the next cook tries again.
        } else {
            result.removed.push_back(path);
            has_changed_files_ = true;
        }
    }
    if (!plan_.is_beside_sources) remove_empty_folders(folders);
    if (!has_record && !plan_.owners.empty() && !is_output_shared) warn_of_strays(result);
}

}  // namespace shaderc_cook
