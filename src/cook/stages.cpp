#include "cook/stages.hpp"

#include "cache/binary.hpp"
#include "compiler/toolchain.hpp"
#include "platform/machine.hpp"
#include "platform/paths.hpp"
#include "runtime/field_diff.hpp"
#include "shaderc_cook/sidecar.hpp"

namespace shaderc_cook {
namespace {

struct StageRecipe {
    std::uint64_t toolchain = 0;
    StageRequest request{};
};

}  // namespace

template <>
inline constexpr auto fields<StageRecipe> = field_list(field("toolchain", &StageRecipe::toolchain),
                                                       field("request", &StageRecipe::request));

namespace {

std::string recipe_change(const std::string& before_bytes, const StageRecipe& now) {
    const auto before = decode<StageRecipe>(before_bytes);
    if (!before || before->toolchain != now.toolchain) return "the version of shaderc-cook or of a library changed";
    return "options changed: " + join(FieldDiff::between(before->request, now.request), "; ");
}

/// A guess at the work, from the text alone.
Task task_for(const Source& source, std::size_t job, const CompileOptions& options) {
    std::uint64_t cost = source.text.size();
    for (std::size_t at = 0; (at = source.text.find("#include", at)) != std::string::npos; ++at) cost += 8192;
    const bool is_optimized = options.optimize != Optimization::none;
    return {job, version_of(source.text), is_optimized ? 4 * cost : cost, is_optimized};
}

class StageCook {
public:
    StageCook(const Workspace& workspace, const Cache& cache)
        : request_(workspace.request),
          plan_(workspace.plan),
          ledger_(workspace.ledger),
          files_(ledger_.files()),
          cache_(cache),
          toolchain_(digest_of(toolchain_versions()).low),
          needs_compiler_(plan_.jobs.size()) {
        results_.outcomes.resize(plan_.jobs.size());
        results_.products.resize(plan_.jobs.size());
        results_.input_ids.is_complete = false;
    }

    StageResults run(WorkerPool& workers, const Progress& progress) {
        parallel_for(plan_.jobs.size(), request_.workers, [&](std::size_t job) { settle_without_compiler(job); });
        compile_the_rest(workers, progress);
        collect_inputs();
        for (const auto& [job, stage, product, status] : std::exchange(held_back_, {})) {
            if (MaybeError error = publish(job, stage, product, status)) fail(results_.outcomes[job], error, {});
        }
        return std::move(results_);
    }

private:
    /// A stage whose outputs could not be written yet. What lies in their place may be a header that another includes.
    struct HeldBack {
        std::size_t job;
        CompiledStage stage;
        Product product;
        Status status;
    };

    void collect_inputs() {
        std::vector<bool> is_input(files_.size());
        for (const FileNumber file : failed_inputs_) is_input[file] = true;
        for (const HeldBack& held : held_back_) {
            for (const ProductInput& input : held.product.inputs) is_input[input.file] = true;
        }
        for (const Product* product : results_.products) {
            if (product == nullptr) continue;
            for (const ProductInput& input : product->inputs) is_input[input.file] = true;
        }
        results_.input_ids = named_inputs(request_);
        for (FileNumber file = 0; file < is_input.size(); ++file) {
            if (!is_input[file]) continue;
            results_.inputs.push_back(file);
            results_.input_ids.ids.push_back(files_.state(file).id);
        }
    }

    [[nodiscard]] Target target_for(const Job& job, const StageRecipe& recipe) const {
        Target target{job.outputs(), plan_.sources[job.source].owner};
        target.recipe.reserve(256);
        encode(target.recipe, recipe);
        return target;
    }

    void settle_without_compiler(std::size_t index) {
        const Job& job = plan_.jobs[index];
        if (!is_in_shard(job, plan_, request_.shard)) return;
        const StageRecipe recipe{toolchain_, plan_.request_for(job)};
        const Target target = target_for(job, recipe);
        const Product* previous = ledger_.previous(job.output);
        Outcome& outcome = results_.outcomes[index];
        outcome.source = recipe.request.source;
        outcome.output = job.output;
        if (request_.force) {
            outcome.reason = "--force";
        } else if (previous != nullptr && previous->recipe != target.recipe) {
            outcome.reason = recipe_change(previous->recipe, recipe);
        } else {
            outcome.reason = ledger_.why_stale(target, previous);
        }
        if (outcome.reason.empty()) {
            results_.products[index] = ledger_.keep(target, *previous);
            outcome.stable_hash = previous->stable_hash;
            return;
        }
        const auto state_of = [&](const std::string& path) { return files_.state(files_.number_of(path)); };
        if (const auto hit = request_.force ? std::nullopt : cache_.find(recipe.request, state_of)) {
            prepare_cache();
            finish(index, recipe.request, *hit, Status::cached);
        } else {
            needs_compiler_[index] = 1;
        }
    }

    void prepare_cache() {
        std::call_once(is_cache_prepared_, [&] { results_.cache_writes.error = cache_.prepare(); });
    }

    void compile_the_rest(WorkerPool& workers, const Progress& progress) {
        WorkerPool::Batch batch;
        SourceCache sources;
        for (std::size_t index = 0; index < plan_.jobs.size(); ++index) {
            if (needs_compiler_[index] == 0) continue;
            const Job& job = plan_.jobs[index];
            batch.tasks.push_back(task_for(*sources.load(plan_.sources[job.source].path), index, job.family->options));
        }
        if (batch.tasks.empty()) return;
        sources.clear();
        prepare_cache();
        results_.has_compiled = true;
        batch.request_for = [&](std::size_t index) {
            return WorkerRequest{
                0, plan_.cache_dir, !request_.force, !request_.check, {}, plan_.request_for(plan_.jobs[index])};
        };
        bool has_compiler_died = false;
        batch.finish = [&, done = std::size_t{0}, total = batch.tasks.size()](std::size_t index,
                                                                              Result<WorkerReply> reply) mutable {
            if (reply) {
                results_.cache_writes.add(reply->cache_writes);
                finish(index, plan_.request_for(plan_.jobs[index]), reply->stage, Status::cooked);
            } else {
                has_compiler_died = true;
                Outcome& outcome = results_.outcomes[index];
                fail(outcome, Diagnostic{outcome.source, 0, reply.error().message}, {});
            }
            progress(++done, total);
        };
        // A dead compiler cannot say what it read, so every header that any compiler announced stands in.
        std::vector<FileNumber> announced;
        batch.note_header = [&](const std::string& path) {
            files_.state(announced.emplace_back(files_.number_of(path)));
        };
        workers.run(std::move(batch));
        if (has_compiler_died) failed_inputs_.insert(failed_inputs_.end(), announced.begin(), announced.end());
    }

    void fail(Outcome& outcome, MaybeError error, const std::vector<ProductInput>& inputs) {
        outcome.status = Status::failed;
        if (error) outcome.diagnostics.push_back(std::move(*error));
        const std::lock_guard lock(failing_);
        failed_inputs_.push_back(files_.number_of(outcome.source));
        for (const ProductInput& input : inputs) failed_inputs_.push_back(input.file);
    }

    void finish(std::size_t index, const StageRequest& request, const CompiledStage& stage, Status status) {
        Outcome& outcome = results_.outcomes[index];
        Product product{.contents = stage.contents,
                        .stable_hash = stage.stable_hash,
                        .layout_hash = stage.layout_hash,
                        .usage_hash = stage.usage_hash};
        std::vector<FileState> states;
        for (const Probe& probe : stage.probes) {
            product.inputs.push_back({files_.number_of(path_of(probe, request))});
            states.push_back(files_.state(product.inputs.back().file));
        }
        for (auto [root, diagnostic] : stage.diagnostics) {
            const std::string path = absolute_path(path_of({root.value_or(0), diagnostic.file}, request), "/");
            if (root || stamp_of(path).kind == FileKind::regular) diagnostic.file = path;
            outcome.diagnostics.push_back(std::move(diagnostic));
        }
        if (stage.module.empty()) return fail(outcome, {}, product.inputs);
        if (digest_of_files(states) != stage.contents) {
            results_.saw_edit = true;
            return fail(outcome, Diagnostic{outcome.source, 0, "its files kept changing while it was compiled"},
                        product.inputs);
        }
        if (publish(index, stage, product, status)) {
            const std::lock_guard lock(failing_);
            held_back_.push_back({index, stage, std::move(product), status});
        }
    }

    MaybeError publish(std::size_t index, const CompiledStage& stage, const Product& product, Status status) {
        const Job& job = plan_.jobs[index];
        const Target target = target_for(job, {toolchain_, plan_.request_for(job)});
        const std::array<std::string_view, 2> contents{stage.module, stage.sidecar};
        const auto published =
            ledger_.publish(target, std::span(contents).first(target.files.size()), product, results_.input_ids);
        if (!published) return published.error();
        results_.products[index] = published->product;
        Outcome& outcome = results_.outcomes[index];
        outcome.status = status;
        outcome.stable_hash = stage.stable_hash;
        outcome.code_changed = published->is_changed[0];
        if (target.files.size() == 2 && published->is_changed[1])
            compare_interfaces(outcome, product, published->replaced[1]);
        return std::nullopt;
    }

    /// Against the sidecar that was there, or else the record of it.
    void compare_interfaces(Outcome& outcome, const Product& now, const std::optional<std::string>& old_json) const {
        const Product* previous = ledger_.previous(outcome.output);
        std::pair before = previous != nullptr ? std::pair(previous->stable_hash, previous->layout_hash)
                                               : std::pair<std::uint64_t, std::uint64_t>{};
        if (const auto old = old_json ? parse_sidecar(*old_json) : LoadError{})
            before = {old->stable_hash, layout_hash(old->reflection)};
        outcome.interface_changed = before.first != now.stable_hash;
        outcome.layout_changed = before.second != now.layout_hash;
    }

    const CookRequest& request_;
    const Plan& plan_;
    Ledger& ledger_;
    FileTable& files_;
    const Cache& cache_;
    const std::uint64_t toolchain_;
    std::vector<std::uint8_t> needs_compiler_;
    StageResults results_;
    std::once_flag is_cache_prepared_;
    std::mutex failing_;
    std::vector<FileNumber> failed_inputs_;
    std::vector<HeldBack> held_back_;
};

}  // namespace

bool is_in_shard(const Job& job, const Plan& plan, const std::optional<Shard>& shard) {
    return !shard || digest_of(relative_path(job.output, plan.output_root)).low % shard->count == shard->index - 1;
}

StageResults cook_stages(const Workspace& workspace, const Cache& cache, WorkerPool& workers,
                         const Progress& progress) {
    return StageCook(workspace, cache).run(workers, progress);
}

}  // namespace shaderc_cook
