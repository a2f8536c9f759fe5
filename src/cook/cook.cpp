#include "cook/cook.hpp"

#include <set>

#include "cook/depfile.hpp"
#include "cook/derived.hpp"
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
    Dependencies dependencies{.folders = plan.source_folders, .inputs = stages.input_ids};
    if (plan.manifest.document) dependencies.files.push_back(plan.manifest.path);
    for (const FileNumber file : stages.inputs) {
        const bool exists = files.state(file).digest != Digest{};
        const std::string& path = files.path(file);
        (exists ? dependencies.files : dependencies.missing_files)
            .push_back(path.find("/../") == std::string::npos ? path : absolute_path(path, "/"));
    }
    return dependencies;
}

/// The plan as it is now. Empty if an input changed, came or went since the cook looked at it.
std::optional<Plan> plan_if_unedited(const Workspace& workspace, const StageResults& stages) {
    std::atomic<bool> is_edited = stages.saw_edit;
    parallel_for(stages.inputs.size(), workspace.request.workers, [&](std::size_t i) {
        if (!workspace.ledger.files().is_unchanged(stages.inputs[i])) is_edited = true;
    });
    if (is_edited) return std::nullopt;
    auto plan = make_plan(workspace.request);
    if (!plan || plan->digest() != workspace.plan.digest()) return std::nullopt;
    return std::move(*plan);
}

/// Writes the depfile and the stamp. False if an input changed before the stamp was touched, which the build system
/// would take for an edit that has been cooked.
bool tell_build_system(const Workspace& workspace, const StageResults& stages, CookResult& result) {
    const CookRequest& request = workspace.request;
    const DepfileResult depfile = write_depfile(request, workspace.plan, result);
    result.diagnostics.insert(result.diagnostics.end(), depfile.diagnostics.begin(), depfile.diagnostics.end());
    if (request.stamp.empty() || !result.succeeded()) return true;
    if (!depfile.names_its_target) {  // A rule whose target is missing runs every time.
        remove_stamp(request, result.dependencies.inputs);
        return true;
    }
    if (const MaybeError error = touch_stamp(request, result.dependencies.inputs)) {
        result.diagnostics.push_back(*error);
        return true;
    }
    const auto plan = plan_if_unedited(workspace, stages);
    if (plan && plan->source_folders != workspace.plan.source_folders) {  // A shader may yet land in a new folder.
        result.dependencies.folders = plan->source_folders;
        write_depfile(request, *plan, result);
    }
    return plan.has_value();
}

Pass run_pass(const CookRequest& request, const Plan& plan, WorkerPool& workers, const Progress& progress) {
    Ledger ledger(plan, request.check);
    const Cache cache(plan.cache_dir, !request.check);
    const Workspace workspace{request, plan, ledger};
    StageResults stages = cook_stages(workspace, cache, workers, progress);
    if (!request.watch) workers.dismiss();

    Pass pass;
    CookResult& result = pass.result;
    for (const Job& job : plan.jobs) add_unique(result.targets, job.family->options.target_env);
    if (result.targets.empty())
        result.targets.push_back(request.settings.target_env.value_or(CompileOptions{}.target_env));
    std::sort(result.targets.begin(), result.targets.end());
    result.dependencies = dependencies_of(plan, stages, ledger.files());
    result.stages = std::move(stages.outcomes);
    std::erase_if(result.stages, [](const Outcome& outcome) { return outcome.output.empty(); });
    if (!request.shard) {
        cook_derived(workspace, stages, result);
        ledger.remove_orphans(request.shared_output, result);
    }
    if (plan.jobs.empty()) {
        result.diagnostics.push_back(
            {request.inputs.empty() ? "" : request.inputs[0], 0, "no shaders found", Severity::warning});
    }
    result.diagnostics.insert(result.diagnostics.end(), plan.warnings.begin(), plan.warnings.end());
    result.findings = ledger.take_findings();
    std::sort(result.findings.begin(), result.findings.end(),
              [](const Finding& a, const Finding& b) { return a.file < b.file; });

    const bool has_worked = stages.has_compiled || ledger.has_changed_files();
    if (has_worked) stages.cache_writes.add({0, cache.prepare()});
    stages.cache_writes.add({0, ledger.save()});
    cache.trim(stages.cache_writes.bytes, request.cache_size_mib << 20, ledger.follows_killed_cook());
    if (const MaybeError& error = stages.cache_writes.error) {
        result.diagnostics.push_back(
            {plan.cache_dir, 0, "the cache was not updated: " + error->message, Severity::warning});
    }
    if (request.check) return pass;
    pass.is_overtaken = has_worked && !plan_if_unedited(workspace, stages);
    if (!pass.is_overtaken) pass.is_overtaken = !tell_build_system(workspace, stages, result);
    return pass;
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
        std::count_if(outcomes.begin(), outcomes.end(), [&](const Outcome& o) { return o.status == status; }));
}

bool CookResult::succeeded() const {
    const auto has_failure = [](const std::vector<Outcome>& outcomes) {
        return count_of(outcomes, Status::failed) != 0;
    };
    return findings.empty() && !has_failure(stages) && !has_failure(programs) && !has_failure(generated) &&
           !has_error(diagnostics);
}

CookResult cook(const CookRequest& request, WorkerPool& workers, const Progress& progress) {
    const auto start = std::chrono::steady_clock::now();
    CookResult result;
    CookRequest next = request;
    for (int passes = 1;; ++passes) {
        const auto plan = make_plan(next);
        if (!plan) {
            return {
                .is_refused = true, .diagnostics = {plan.error()}, .dependencies = {.inputs = named_inputs(request)}};
        }
        Pass pass = run_pass(next, *plan, workers, progress);
        if (passes > 1) {
            carry_over(result.stages, pass.result.stages);
            carry_over(result.programs, pass.result.programs);
            carry_over(result.generated, pass.result.generated);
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
    }
    result.duration = std::chrono::steady_clock::now() - start;
    return result;
}

}  // namespace shaderc_cook
