#include "cook/stages.hpp"

#include <random>

#include "compiler/toolchain.hpp"
#include "cook/include_case.hpp"
#include "cook/stage_messages.hpp"
#include "outputs/freshness.hpp"
#include "platform/backlog.hpp"
#include "platform/machine.hpp"
#include "platform/paths.hpp"
#include "runtime/binary.hpp"
#include "runtime/diagnostics.hpp"
#include "runtime/field_diff.hpp"
#include "shaderc_cook/sidecar.hpp"
#include "workers/disk_sources.hpp"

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
    const auto before = from_binary<StageRecipe>(before_bytes);
    if (!before || before->toolchain != now.toolchain) return "the version of shaderc-cook or of a library changed";
    return "options changed: " + join(FieldDiff::between(before->request, now.request), "; ");
}

/// From the source's text alone.
Task guess_at_work(const Family& family, DiskSources& disk, const std::string& path) {
    if (family.entry) return {};
    const CompileOptions& options = family.options;
    const DiskSource file = disk.load(path);
    const Source& source = *file.source;
    std::uint64_t cost = source.text.size();
    for (std::size_t at = 0; (at = source.text.find("#include", at)) != std::string::npos; ++at) cost += 8192;
    const bool is_optimized = options.optimize != Optimization::none;
    return {0, version_of(source.text, options), is_optimized ? 4 * cost : cost, is_optimized};
}

bool is_in_shard(const Job& job, const Plan& plan, const std::optional<Shard>& shard) {
    return !shard || digest_of(relative_path(job.output, plan.output_root)).low % shard->count == shard->index - 1;
}

/// The hashes in the sidecar that was there, or else in the record of it.
StageHashes hashes_before(const ComparedFile& sidecar, const Product* previous) {
    if (const auto old = sidecar.found ? parse_sidecar(*sidecar.found) : LoadError{})
        return {old->stable_hash, layout_hash(old->reflection), old->usage.hash, old->spirv_hash};
    return previous != nullptr ? previous->hashes : StageHashes{};
}

class StageCook {
public:
    StageCook(const CookRequest& request, const Plan& plan, OutputFolder& folder)
        : request_(request),
          plan_(plan),
          folder_(folder),
          files_(folder.history.files()),
          cache_(Cache(plan.cache_dir, !request.check)),
          may_find_(!request.force && !cache_.bytes().is_absent()),
          toolchain_(digest_of(toolchain_versions()).low),
          needs_compiler_(plan_.jobs.size()) {
        results_.outcomes.resize(plan_.jobs.size());
        results_.products.resize(plan_.jobs.size());
        results_.input_ids.is_complete = false;
        results_.contents = std::make_unique<StageContents>(
            files_, StageContents::Needs{!plan.programs.empty() || !plan.header.path.empty() || plan.needs_catalog(),
                                         plan.needs_catalog()});
    }

    StageResults run(WorkerPool& workers, const Progress& progress) {
        parallel_for(plan_.jobs.size(), request_.workers, [&](std::size_t job) { try_without_compiler(job); });
        compile_the_rest(workers, progress);
        results_.saw_edit = saw_edit_;
        collect_inputs();
        for (const auto& [job, stage, product, status] : std::exchange(held_back_, {})) {
            if (const auto written = write(job, recipe_for(job), stage, product, status); !written)
                fail(results_.outcomes[job], {written.error()}, {});
        }
        for (std::size_t job = 0; job < plan_.jobs.size(); ++job) {
            Outcome& outcome = results_.outcomes[job];
            if (!outcome.diagnostics.empty())
                outcome.choices = choices_of({&job, 1}, plan_.jobs[job].family->variant, plan_);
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

    [[nodiscard]] StageRecipe recipe_for(std::size_t job) const {
        return {toolchain_, plan_.request_for(plan_.jobs[job])};
    }

    [[nodiscard]] Target target_for(const Job& job, const StageRecipe& recipe) const {
        return {job.outputs(), plan_.sources[job.source].owner, to_binary(recipe)};
    }

    void try_without_compiler(std::size_t index) {
        const Job& job = plan_.jobs[index];
        if (!is_in_shard(job, plan_, request_.shard)) return;
        const StageRecipe recipe = recipe_for(index);
        const Target target = target_for(job, recipe);
        const Product* previous = folder_.history.previous(target.files[0].path);
        Outcome& outcome = results_.outcomes[index];
        outcome.source = recipe.request.source;
        outcome.output = target.files[0].path;
        if (request_.force) {
            outcome.reason = "--force";
        } else if (previous != nullptr && previous->recipe != target.recipe) {
            outcome.reason = recipe_change(previous->recipe, recipe);
        } else if (auto reason = why_stale(previous, target.recipe, files_, folder_.planned)) {
            outcome.reason = std::move(*reason);
        } else {
            results_.products[index] = folder_.history.keep(*previous, target.owner);
            outcome.set_hashes(previous->hashes);
            return;
        }
        const auto state_of = [&](const std::string& path) { return files_.state(files_.number_of(path)); };
        CacheWrites writes;
        if (const auto hit = may_find_ ? cache_.find(recipe.request, state_of, writes) : std::nullopt) {
            prepare_cache();
            finish(index, recipe, *hit, Status::cached);
            const std::lock_guard lock(sharing_);
            results_.cache_writes.add(writes);
        } else {
            needs_compiler_[index] = 1;
        }
    }

    void prepare_cache() {
        std::call_once(is_cache_prepared_, [&] { results_.cache_writes.add(cache_.bytes().prepare()); });
    }

    [[nodiscard]] std::vector<Task> tasks_to_compile() const {
        std::vector<std::vector<Task>> by_source(plan_.sources.size());
        const bool is_any_needed =
            std::find(needs_compiler_.begin(), needs_compiler_.end(), 1) != needs_compiler_.end();
        parallel_for(is_any_needed ? by_source.size() : 0, request_.workers, [&](std::size_t index) {
            const PlannedSource& source = plan_.sources[index];
            DiskSources disk;
            std::vector<Task>& tasks = by_source[index];
            for (std::size_t job = source.first_job; job < source.first_job + source.job_count; ++job) {
                if (needs_compiler_[job] == 0) continue;
                const Family* family = plan_.jobs[job].family;
                const bool is_like_last = !tasks.empty() && plan_.jobs[tasks.back().id].family == family;
                Task task = is_like_last ? tasks.back() : guess_at_work(*family, disk, source.path);
                task.id = job;
                tasks.push_back(std::move(task));
            }
            // Neighbours are the likeliest to yield one module, and a worker would only wait for the other.
            std::shuffle(tasks.begin(), tasks.end(), std::minstd_rand());  // NOLINT(cert-msc32-c,cert-msc51-cpp)
        });
        std::vector<Task> tasks;
        for (std::vector<Task>& some : by_source) move_to_end(tasks, std::move(some));
        return tasks;
    }

    void compile_the_rest(WorkerPool& workers, const Progress& progress) {
        WorkerPool::Batch batch{tasks_to_compile()};
        if (batch.tasks.empty()) return;
        prepare_cache();
        results_.has_worked = true;
        batch.order_for = [&, cook_id = own_process_id()](std::size_t index) {
            const Job& job = plan_.jobs[index];
            return CompileOrder{plan_.cache_dir,
                                !request_.force,
                                !request_.check,
                                plan_.request_for(job),
                                plan_.sources[job.source].job_count > 1,
                                cook_id};
        };
        Backlog writing(batch.tasks.size() > request_.workers ? request_.workers : 0);
        bool has_compiler_died = false;
        batch.finish = [&, done = std::size_t{0}, total = batch.tasks.size()](std::size_t index,
                                                                              Result<std::string> packed) mutable {
            if (packed) {
                writing.add([this, index, reply = std::move(*packed)] { take_reply(index, reply); });
            } else {
                has_compiler_died = true;
                Outcome& outcome = results_.outcomes[index];
                fail(outcome, {{outcome.source, 0, "the compiler " + packed.error().message}}, {});
            }
            progress(++done, total);
        };
        // A dead compiler cannot say what it read, so every header that any compiler announced stands in.
        std::vector<FileNumber> announced;
        batch.take_note = [&](const std::string& path) {
            files_.state(announced.emplace_back(files_.number_of(path)));
        };
        workers.run(std::move(batch));
        writing.finish();
        if (has_compiler_died) failed_inputs_.insert(failed_inputs_.end(), announced.begin(), announced.end());
    }

    void take_reply(std::size_t index, const std::string& packed) {
        const CompileReply reply = from_binary<CompileReply>(packed).value();
        finish(index, recipe_for(index), reply.stage, Status::cooked);
        const std::lock_guard lock(sharing_);
        results_.cache_writes.add(reply.cache_writes);
        results_.work.add(reply.work);
    }

    void fail(Outcome& outcome, std::vector<Diagnostic> errors, const std::vector<ProductInput>& inputs) {
        outcome.status = Status::failed;
        move_to_end(outcome.diagnostics, std::move(errors));
        const std::lock_guard lock(sharing_);
        failed_inputs_.push_back(files_.number_of(outcome.source));
        for (const ProductInput& input : inputs) failed_inputs_.push_back(input.file);
    }

    void finish(std::size_t index, const StageRecipe& recipe, const CompiledStage& stage, Status status) {
        const StageRequest& request = recipe.request;
        Outcome& outcome = results_.outcomes[index];
        Product product{.contents = stage.contents, .hashes = stage.hashes};
        std::vector<FileState> states;
        for (const Probe& probe : stage.probes) {
            product.inputs.push_back({files_.number_of(path_of(probe, request))});
            states.push_back(files_.state(product.inputs.back().file));
        }
        move_to_end(outcome.diagnostics, diagnostics_of(stage, request));
        if (request.options.warnings != Warnings::ignore)
            move_to_end(outcome.diagnostics, include_case_.warnings_for(request, stage.probes));
        if (stage.files.empty()) return fail(outcome, {}, product.inputs);
        if (digest_of_files(states) != stage.contents) {
            saw_edit_ = true;
            return fail(outcome, {{outcome.source, 0, "its files kept changing while it was compiled"}},
                        product.inputs);
        }
        if (!write(index, recipe, stage, product, status)) {
            const std::lock_guard lock(sharing_);
            held_back_.push_back({index, stage, std::move(product), status});
        }
    }

    /// Where a foreign module is copied to, another may lie that nothing can make again.
    [[nodiscard]] Result<void> check_may_copy(const Job& job, const std::string& module) const {
        if (!job.family->entry || !job.writes_module || request_.check ||
            folder_.history.previous(job.output) != nullptr)
            return {};
        const auto found = read_file(job.output);
        if (!found || found->bytes.empty() || found->bytes == module || !job.family->options.reflect ||
            stamp_of(sidecar_path_for(job.output)).kind != FileKind::missing)
            return {};
        return Diagnostic{
            job.output, 0,
            concat("the copy of ", plan_.sources[job.source].path,
                   " would overwrite a module that no cook wrote; move it away, or delete it if it is not needed")};
    }

    Result<void> write(std::size_t index, const StageRecipe& recipe, const CompiledStage& stage, const Product& product,
                       Status status) {
        const Job& job = plan_.jobs[index];
        const Target target = target_for(job, recipe);
        if (auto checked = check_may_copy(job, stage.files[0]); !checked) return checked;
        const auto files = std::span(stage.files).last(target.files.size());
        auto published = publish(folder_, target, files, product, results_.input_ids);
        if (!published) return published.error();
        results_.products[index] = published->product;
        results_.contents->keep(*published->product, stage);
        Outcome& outcome = results_.outcomes[index];
        outcome.status = status;
        outcome.set_hashes(stage.hashes);
        if (const auto* sidecar = file_of_kind(published->files, OutputKind::sidecar);
            sidecar != nullptr && sidecar->differs()) {
            const StageHashes before = hashes_before(*sidecar, folder_.history.previous(outcome.output));
            outcome.code_changed = before.spirv != stage.hashes.spirv;
            outcome.interface_changed = before.stable != stage.hashes.stable;
            outcome.layout_changed = before.layout != stage.hashes.layout;
        }
        if (const auto* module = file_of_kind(published->files, OutputKind::module))
            outcome.code_changed = module->differs();
        const std::lock_guard lock(sharing_);
        results_.has_worked |= published->is_changed();
        move_to_end(results_.findings, std::move(published->findings));
        return {};
    }

    const CookRequest& request_;
    const Plan& plan_;
    OutputFolder& folder_;
    FileTable& files_;
    const StageCache cache_;
    const bool may_find_;
    const std::uint64_t toolchain_;
    std::vector<std::uint8_t> needs_compiler_;
    StageResults results_;
    std::atomic<bool> saw_edit_ = false;
    IncludeCaseCheck include_case_;
    std::once_flag is_cache_prepared_;
    std::mutex sharing_;  ///< Guards the rest, and what `results_` has for all jobs together.
    std::vector<FileNumber> failed_inputs_;
    std::vector<HeldBack> held_back_;
};

}  // namespace

StageResults cook_stages(const CookRequest& request, const Plan& plan, OutputFolder& folder, WorkerPool& workers,
                         const Progress& progress) {
    return StageCook(request, plan, folder).run(workers, progress);
}

}  // namespace shaderc_cook
