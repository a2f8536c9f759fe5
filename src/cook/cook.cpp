#include "cook/cook.hpp"

#include <set>

#include "cook/depfile.hpp"
#include "cook/derived.hpp"
#include "cook/early_history.hpp"
#include "outputs/orphans.hpp"
#include "platform/machine.hpp"
#include "platform/paths.hpp"
#include "runtime/bindings.hpp"
#include "runtime/diagnostics.hpp"

namespace shaderc_cook {
namespace {

/// More than this, and someone is writing faster than we compile.
constexpr int max_passes = 5;

struct Pass {
    CookResult result;
    bool is_overtaken = false;  ///< By an edit.
};

Dependencies dependencies_of(const Plan& plan, const StageResults& stages, FileTable& files) {
    Dependencies dependencies{
        .folders = plan.source_folders, .inputs = stages.input_ids, .seeks_modules = plan.seeks_modules};
    if (plan.manifest.is_given()) dependencies.files.push_back(plan.manifest.path);
    move_to_end(dependencies.files, plan.manifest.list_files);
    for (const FileNumber file : stages.inputs) {
        const bool exists = files.state(file).digest != Digest{};
        const std::string& path = files.path(file);
        (exists ? dependencies.files : dependencies.missing_files)
            .push_back(!path.contains("/../") ? path : clean_path(path));
    }
    return dependencies;
}

std::vector<TargetEnv> targets_of(const CookRequest& request, const Plan& plan) {
    std::vector<TargetEnv> targets;
    for (const Job& job : plan.jobs) add_unique(targets, job.family->options.target_env);
    if (targets.empty()) targets.push_back(request.settings.options.target_env);
    std::sort(targets.begin(), targets.end());
    return targets;
}

std::set<std::string_view> failures_in(const StageResults& stages, const DerivedResults& derived) {
    std::set<std::string_view> failed;
    for (const auto* outcomes : {&stages.outcomes, &derived.programs}) {
        for (const Outcome& outcome : *outcomes) {
            if (outcome.status == Status::failed) failed.insert(outcome.source);
        }
    }
    return failed;
}

/// A cook removes them, and a check finds them.
struct Leftovers {
    Removal removal{};
    std::vector<Finding> findings{};
};

Leftovers deal_with_leftovers(OutputFolder& folder, const std::set<std::string_view>& failed) {
    if (!folder.is_check) return {remove_orphans(folder.history, folder.planned, failed)};
    auto orphans = find_orphans(folder.planned);
    return orphans ? Leftovers{.findings = std::move(*orphans)} : Leftovers{{.diagnostics = {orphans.error()}}};
}

/// Saves the record and keeps the cache to its size. Returns a warning if the cache could not be written.
std::vector<Diagnostic> tidy_cache(const CookRequest& request, const Plan& plan, OutputFolder& folder,
                                   CacheWrites writes, bool has_worked) {
    const Cache cache(plan.cache_dir, true);
    if (has_worked) writes.add(cache.prepare());
    writes.add(folder.history.save(folder.planned.plan()));
    if (cache.trim(writes.bytes, request.cache_size_mib << 20, !folder.history.unfinished_writes().empty()))
        RecordStore::remove_abandoned(Cache::own_folder_in(plan.cache_dir));
    if (!writes.error) return {};
    return {{plan.cache_dir, 0, "the cache was not updated: " + writes.error->message, Severity::warning}};
}

/// The plan as it is now. Empty if an input changed, came or went since the cook looked at it.
std::optional<Plan> plan_if_unedited(const CookRequest& request, const Plan& before, const StageResults& stages,
                                     FileTable& files) {
    std::atomic<bool> is_edited = stages.saw_edit;
    parallel_for(stages.inputs.size(), request.workers, [&](std::size_t i) {
        if (!files.is_unchanged(stages.inputs[i])) is_edited = true;
    });
    if (is_edited) return std::nullopt;
    auto plan = make_plan(request);
    if (!plan || plan->digest() != before.digest()) return std::nullopt;
    return std::move(*plan);
}

struct HandOver {
    std::vector<Diagnostic> diagnostics{};
    bool is_overtaken = false;  ///< By an edit before the stamp was touched, which would pass for one that was cooked.
};

/// Writes the depfile and the stamp.
HandOver tell_build_system(const CookRequest& request, const Plan& plan, const CookResult& result,
                           const std::function<std::optional<Plan>()>& plan_again) {
    DepfileResult depfile = write_depfile(request, plan, result);
    HandOver hand_over{std::move(depfile.diagnostics)};
    if (request.stamp.empty() || !result.succeeded() || has_error(hand_over.diagnostics)) return hand_over;
    if (!depfile.names_its_target) {  // A rule whose target is missing runs every time.
        remove_stamp(request, result.dependencies.inputs);
    } else if (const auto touched = touch_stamp(request, result.dependencies.inputs); !touched) {
        hand_over.diagnostics.push_back(touched.error());
    } else if (const auto now = plan_again(); !now) {
        hand_over.is_overtaken = true;
    } else if (now->source_folders != plan.source_folders) {  // A shader may yet land in a new folder.
        write_depfile(request, *now, result);
    }
    return hand_over;
}

/// A build rule that was written for glslc counts on a new time for each module, and on the rules of -MD.
std::vector<Diagnostic> finish_as_glslc(const CookRequest& request, const Plan& plan, const StageResults& stages,
                                        FileTable& files) {
    std::vector<Diagnostic> errors;
    for (std::size_t job = 0; job < plan.jobs.size(); ++job) {
        if (stages.products[job] == nullptr || !plan.jobs[job].writes_module) continue;
        std::vector<std::string> read;
        for (const ProductInput& input : stages.products[job]->inputs) {
            if (input.fingerprint != 0) read.push_back(files.path(input.file));
        }
        const std::string& module = plan.jobs[job].output;
        auto done =
            request.glslc.writes_rules ? write_glslc_rule(request, module, read, stages.input_ids) : Result<void>{};
        if (done) done = touch_file(module);
        if (!done) errors.push_back(done.error());
    }
    return errors;
}

template <class T, class... More>
std::vector<T> joined(std::vector<T> first, More... more) {
    (move_to_end(first, std::move(more)), ...);
    return first;
}

Pass run_pass(const CookRequest& request, const Plan& plan, History& history, Equipment& equipment,
              const Progress& progress) {
    OutputFolder folder{history, PlannedPaths(plan.output_plan(request.shared_output)), request.check};
    if (!request.check) sweep_after_killed_cooks(folder);
    StageResults stages = cook_stages(request, plan, folder, equipment, progress);
    if (!equipment.has_more_cooks) equipment.workers.dismiss();
    DerivedResults derived = request.shard ? DerivedResults{} : cook_derived(plan, stages, folder, request.force);
    Leftovers leftovers = request.shard ? Leftovers{} : deal_with_leftovers(folder, failures_in(stages, derived));

    const bool has_worked =
        stages.has_worked || !leftovers.removal.removed.empty() ||
        count_of(derived.programs, Status::cooked) + count_of(derived.generated, Status::cooked) != 0;
    std::vector<Diagnostic> cache_warnings;
    if (!request.check && !plan.cache_dir.empty())
        cache_warnings = tidy_cache(request, plan, folder, stages.cache_writes, has_worked);
    std::vector<Finding> findings =
        joined(std::move(stages.findings), std::move(derived.findings), std::move(leftovers.findings));
    std::sort(findings.begin(), findings.end(), [](const Finding& a, const Finding& b) { return a.file < b.file; });
    std::erase_if(stages.outcomes, [](const Outcome& outcome) { return outcome.output.empty(); });  // Other shards'.
    CookResult result{.stages = std::move(stages.outcomes),
                      .programs = std::move(derived.programs),
                      .generated = std::move(derived.generated),
                      .removed = std::move(leftovers.removal.removed),
                      .findings = std::move(findings),
                      .diagnostics = joined(std::move(stages.diagnostics), std::move(leftovers.removal.diagnostics),
                                            plan.warnings, std::move(cache_warnings)),
                      .targets = targets_of(request, plan),
                      .work = stages.work,
                      .remote_warning = std::move(stages.remote_warning),
                      .dependencies = dependencies_of(plan, stages, folder.history.files())};
    if (request.check) return {std::move(result)};

    const auto plan_again = [&] { return plan_if_unedited(request, plan, stages, folder.history.files()); };
    const bool acts_as_glslc = request.glslc.is_in_use() && !plan.manifest.is_given();
    if (acts_as_glslc) move_to_end(result.diagnostics, finish_as_glslc(request, plan, stages, folder.history.files()));
    if ((has_worked || acts_as_glslc) && !plan_again()) return {std::move(result), true};
    HandOver hand_over = tell_build_system(request, plan, result, plan_again);
    move_to_end(result.diagnostics, std::move(hand_over.diagnostics));
    return {std::move(result), hand_over.is_overtaken};
}

/// The report tells of the whole cook, so what an earlier pass did shows through what a later one skipped.
void carry_over(const std::vector<Outcome>& earlier, std::vector<Outcome>& later) {
    std::unordered_map<std::string_view, const Outcome*> by_output;
    for (const Outcome& outcome : earlier) {
        if (outcome.status != Status::failed) by_output.emplace(outcome.output, &outcome);
    }
    for (Outcome& outcome : later) {
        const auto before = by_output.find(outcome.output);
        if (before == by_output.end()) continue;
        if (outcome.status == Status::skipped) outcome = *before->second;
        outcome.code_changed |= before->second->code_changed;
        outcome.interface_changed |= before->second->interface_changed;
        outcome.layout_changed |= before->second->layout_changed;
    }
}

}  // namespace

std::uint32_t count_of(const std::vector<Outcome>& outcomes, Status status) {
    return static_cast<std::uint32_t>(
        std::ranges::count_if(outcomes, [&](const Outcome& o) { return o.status == status; }));
}

bool CookResult::succeeded() const {
    const auto has_failure = [](const std::vector<Outcome>& outcomes) {
        return count_of(outcomes, Status::failed) != 0;
    };
    return findings.empty() && !has_failure(stages) && !has_failure(programs) && !has_failure(generated) &&
           !has_error(diagnostics);
}

CookResult cook(const CookRequest& request, Equipment& equipment, const Progress& progress) {
    const auto start = std::chrono::steady_clock::now();
    CookResult result;
    CookRequest next = request;
    for (int passes = 1;; ++passes) {
        std::optional<EarlyHistory> history;
        const auto plan = make_plan(next, [&](const Plan& placed) {
            history.emplace(RecordStore(Cache::own_folder_in(placed.cache_dir), placed.output_root), !request.check,
                            request.workers > 1);
        });
        if (!plan) {
            return {
                .is_refused = true, .diagnostics = {plan.error()}, .dependencies = {.inputs = named_inputs(request)}};
        }
        Pass pass = run_pass(next, *plan, history->get(), equipment, progress);
        if (passes > 1) {
            carry_over(result.stages, pass.result.stages);
            carry_over(result.programs, pass.result.programs);
            carry_over(result.generated, pass.result.generated);
            pass.result.work.add(result.work);
            if (result.remote_warning) pass.result.remote_warning = result.remote_warning;
            pass.result.removed.insert(pass.result.removed.end(), result.removed.begin(), result.removed.end());
        }
        result = std::move(pass.result);
        if (!request.check && (pass.is_overtaken || !result.succeeded()))
            remove_stamp(request, result.dependencies.inputs);
        if (!pass.is_overtaken) break;
        if (passes == max_passes) {
            result.diagnostics.push_back({.message = "the sources kept changing during the cook; run it again"});
            break;
        }
        next.force = false;
        if (result.remote_warning) next.remote = {};
    }
    if (result.remote_warning) result.diagnostics.push_back(*result.remote_warning);
    result.duration = std::chrono::steady_clock::now() - start;
    return result;
}

}  // namespace shaderc_cook
