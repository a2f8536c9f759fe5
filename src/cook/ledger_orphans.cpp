// The part of Ledger that finds and removes leftover outputs.
#include <set>

#include "cook/findings.hpp"
#include "cook/ledger.hpp"
#include "platform/folders.hpp"
#include "platform/paths.hpp"
#include "shaderc_cook/sidecar.hpp"

namespace shaderc_cook {

class Ledger::PlannedPaths {
public:
    explicit PlannedPaths(const Plan& plan) : paths_(plan.all_outputs()) { std::sort(paths_.begin(), paths_.end()); }

    [[nodiscard]] bool contains(const std::string& path) const {
        return std::binary_search(paths_.begin(), paths_.end(), path);
    }

    /// Also under another name, through a linked folder.
    bool reaches(const std::string& path) {
        if (contains(path)) return true;
        if (folders_by_id_.empty()) {
            for (const std::string& planned : paths_) folders_.emplace(folder_of(planned));
            for (const std::string& folder : folders_) folders_by_id_.emplace(stamp_of(folder).id, folder);
        }
        const auto [first, last] = folders_by_id_.equal_range(stamp_of(std::string(folder_of(path))).id);
        return std::any_of(first, last,
                           [&](const auto& folder) { return contains(join_path(folder.second, file_name_of(path))); });
    }

private:
    std::vector<std::string> paths_;
    std::set<std::string> folders_;
    std::multimap<FileId, std::string_view> folders_by_id_;
};

/// Takes our owners off a product that is no longer planned. True if nobody else could want it.
bool Ledger::disown(const Product& product) {
    Product rest = product;
    if (std::erase_if(rest.owners, [&](Owner owner) { return is_ours(owner); }) == 0) return false;
    const bool is_source_gone = rest.source() && files_.state(*rest.source()).digest == Digest{};
    if (!rest.owners.empty() && !is_source_gone) {
        updated_.push_back(std::move(rest));
        return false;
    }
    forgotten_.insert(product.outputs[0].file);
    return true;
}

std::vector<ProductOutput> Ledger::release_unplanned(const PlannedPaths& planned, const CookResult& result) {
    // What a failure was to replace stays, under its old name, until the failure is mended.
    std::set<std::string_view> failed_sources;
    for (const auto* outcomes : {&result.stages, &result.programs}) {
        for (const Outcome& outcome : *outcomes) {
            if (outcome.status == Status::failed) failed_sources.insert(outcome.source);
        }
    }
    std::unordered_set<FileNumber> remade;
    for (const Product& product : updated_) remade.insert(product.outputs[0].file);

    std::vector<ProductOutput> released;
    for (const Product& product : record_.products) {
        const FileNumber first = product.outputs[0].file;
        const bool is_held =
            product.source() ? failed_sources.contains(files_.path(*product.source())) : !failed_sources.empty();
        if (planned.contains(files_.path(first)) ? remade.contains(first) : !is_held && disown(product)) {
            released.insert(released.end(), product.outputs.begin(), product.outputs.end());
        }
    }
    for (const Claim& claim : record_.claims) {
        if (!is_ours(claim.owner) || planned.contains(claim.path)) continue;
        released.push_back({files_.number_of(claim.path), claim.digest});
        forgotten_.insert(released.back().file);
    }
    std::erase_if(released, [&](const ProductOutput& output) { return planned.contains(files_.path(output.file)); });
    return released;
}

/// With no record, only the files themselves can say what a cook once wrote.
std::set<std::string> Ledger::unrecorded_orphans(PlannedPaths& planned, bool is_output_shared, CookResult& result) {
    std::set<std::string> orphans;
    for (const Job& job : plan_.jobs) {
        if (job.family->options.reflect) continue;
        const auto stage = load_stage(job.output);
        if (!stage && stage.error().fault == LoadFault::other_module)
            orphans.insert(concat(job.output, sidecar_suffix));
    }
    if (plan_.owners.empty() || is_output_shared) return orphans;
    std::set<std::string_view> recorded;
    for (const Claim& claim : record_.claims) recorded.insert(claim.path);
    for (const Product& product : record_.products) {
        for (const ProductOutput& output : product.outputs) recorded.insert(files_.path(output.file));
    }
    const std::vector<std::string> strangers = intact_outputs(plan_.output_root, [&](const std::string& path) {
        return !recorded.contains(path) && !orphans.contains(path) && !planned.reaches(path);
    });
    if (is_dry_) {
        orphans.insert(strangers.begin(), strangers.end());
    } else if (!strangers.empty()) {
        result.diagnostics.push_back(
            {strangers[0], 0,
             concat("this cook does not make this file",
                    strangers.size() == 1 ? "" : " or " + counted(strangers.size() - 1, "other"),
                    ", and no record says who did; remove what is left over, or give --shared-output"),
             Severity::warning});
    }
    return orphans;
}

void Ledger::remove_empty_folders(const std::set<std::string>& folders) const {
    const auto may_go = [&](const std::string& folder) {
        return folder != plan_.output_root && is_within(folder, plan_.output_root) &&
               std::find(plan_.source_folders.begin(), plan_.source_folders.end(), folder) ==
                   plan_.source_folders.end();
    };
    for (std::string folder : folders) {
        while (may_go(folder) && remove_empty_folder(folder)) folder = std::string(folder_of(folder));
    }
}

void Ledger::remove_orphans(bool is_output_shared, CookResult& result) {
    const bool has_record = std::any_of(record_.products.begin(), record_.products.end(), [&](const Product& product) {
        return std::any_of(product.owners.begin(), product.owners.end(), [&](Owner owner) { return is_ours(owner); });
    });
    const bool is_all_kept = record_.claims.empty() && std::find(is_kept_.begin(), is_kept_.end(), 0) == is_kept_.end();
    if (is_all_kept && (has_record || updated_.empty()) && !is_dry_) return;

    PlannedPaths planned(plan_);
    std::set<std::string> orphans =
        has_record ? std::set<std::string>{} : unrecorded_orphans(planned, is_output_shared, result);
    std::set<std::string> folders;
    for (const ProductOutput& output : release_unplanned(planned, result)) {
        const std::string& path = files_.path(output.file);
        if (files_.state(output.file).digest == output.digest && !planned.reaches(path)) orphans.insert(path);
        folders.emplace(folder_of(path));
    }
    for (const std::string& path : orphans) {
        if (is_dry_) {
            findings_.push_back({path, FindingKind::orphaned});
        } else if (const MaybeError error = remove_file(path)) {
            result.diagnostics.push_back(*error);
            forgotten_.clear();  // So that the next cook tries again.
        } else {
            result.removed.push_back(path);
            has_changed_files_ = true;
        }
    }
    if (!is_dry_ && !plan_.is_beside_sources) remove_empty_folders(folders);
}

}  // namespace shaderc_cook
