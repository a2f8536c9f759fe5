#include "cook/stages.hpp"

#include "compiler/toolchain.hpp"
#include "cook/include_case.hpp"
#include "cook/remote_stages.hpp"
#include "cook/saved_results.hpp"
#include "cook/stage_messages.hpp"
#include "cook/tasks.hpp"
#include "outputs/freshness.hpp"
#include "platform/backlog.hpp"
#include "platform/machine.hpp"
#include "platform/paths.hpp"
#include "runtime/binary.hpp"
#include "runtime/diagnostics.hpp"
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
inline constexpr auto fields<StageRecipe> =
    field_list(field("toolchain", &StageRecipe::toolchain), field("request", &StageRecipe::request));

namespace {

std::string recipe_change(const std::string& before_bytes, const StageRecipe& now) {
    const auto before = from_binary<StageRecipe>(before_bytes);
    if (!before || before->toolchain != now.toolchain) return "the version of shaderc-cook or of a library changed";
    return "options changed: " + join(FieldDiff::between(before->request, now.request), "; ");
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
    StageCook(const CookRequest& request, const Plan& plan, OutputFolder& folder, Equipment& equipment)
        : request_(request),
          plan_(plan),
          folder_(folder),
          workers_(equipment.workers),
          files_(folder.history.files()),
          cache_(Cache(plan.cache_dir, !request.check, equipment.memory)),
          may_find_(!request.force && !cache_.bytes().is_absent()),
          toolchain_(digest_of(toolchain_versions()).low),
          is_left_(plan_.jobs.size()) {
        results_.outcomes.resize(plan_.jobs.size());
        results_.products.resize(plan_.jobs.size());
        results_.input_ids.is_complete = false;
        results_.contents = std::make_unique<StageContents>(
            files_, StageContents::Needs{!plan.programs.empty() || !plan.header.path.empty() || plan.needs_catalog(),
                                         plan.needs_catalog()});
    }

    StageResults run(const Progress& progress) {
        if (!request_.save_results.empty()) prepare_to_save();
        parallel_for(plan_.jobs.size(), request_.workers, [&](std::size_t job) { try_without_compiler(job); });
        take_saved_results();
        compile_or_fetch_the_rest(progress);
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
        if (keys_to_save_) save_results();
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

    /// Whether this process must put a stage in the cache. A worker does so itself, if the cache is a folder.
    enum class Store : std::uint8_t { no, yes };

    void prepare_to_save() {
        std::vector<std::size_t> jobs;
        for (std::size_t job = 0; job < plan_.jobs.size(); ++job) {
            if (is_in_shard(plan_.jobs[job], plan_, request_.shard)) jobs.push_back(job);
        }
        keys_to_save_.emplace(plan_, cache_, files_, jobs, request_.workers);
    }

    void save_results() {
        if (count_of(results_.outcomes, Status::failed) != 0) return;
        const Destination file{request_.save_results, OutputKind::saved_results, "--save-results"};
        if (const auto saved = write_guarded(file, results_.input_ids, to_save_.file_contents()); !saved)
            results_.diagnostics.push_back(saved.error());
    }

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
            finish(index, recipe, *hit, Status::cached, Store::no);
            const std::lock_guard lock(sharing_);
            results_.cache_writes.add(writes);
        } else {
            is_left_[index] = 1;
        }
    }

    void prepare_cache() {
        std::call_once(is_cache_prepared_, [&] { results_.cache_writes.add(cache_.bytes().prepare()); });
    }

    /// Those that nothing has finished yet.
    [[nodiscard]] std::vector<std::size_t> jobs_left() const {
        std::vector<std::size_t> jobs;
        for (std::size_t job = 0; job < is_left_.size(); ++job) {
            if (is_left_[job] != 0) jobs.push_back(job);
        }
        return jobs;
    }

    void take_saved_results() {
        const std::vector<std::size_t> jobs = jobs_left();
        if (request_.load_results.empty() || request_.force || jobs.empty()) return;
        const auto entries = load_saved_results(request_.load_results);
        if (!entries) return results_.diagnostics.push_back(entries.error());
        const SharedKeys keys(plan_, cache_, files_, jobs, request_.workers);
        prepare_cache();
        parallel_for(jobs.size(), request_.workers, [&](std::size_t i) {
            const std::size_t job = jobs[i];
            const auto found = keys.of(job) ? entries->find(keys.of(job).value()) : entries->end();
            const auto entry = found == entries->end() ? std::nullopt : keys.unpack(job, found->second);
            if (!entry) return;
            finish(job, recipe_for(job), entry->stage, Status::cached, Store::yes);
            is_left_[job] = 0;
        });
    }

    void compile_or_fetch_the_rest(const Progress& progress) {
        const std::vector<std::size_t> jobs = jobs_left();
        if (jobs.empty()) return;
        prepare_cache();
        results_.has_worked = true;
        WorkerPool::Batch batch{tasks_for(plan_, jobs, request_.workers)};
        const auto show_progress = [&] { progress(done_, jobs.size()); };
        if (request_.remote.url.empty() || jobs.size() < request_.remote.least_stages)
            return compile(std::move(batch), nullptr, show_progress);

        const SharedKeys keys(plan_, cache_, files_, jobs, request_.workers);
        batch.likely_version = batch.tasks[0].version;
        RemoteStages remote(request_, keys, std::exchange(batch.tasks, {}),
                            [&](const std::vector<Task>& tasks, const CompiledStage& stage) {
                                for (const Task& task : tasks) {
                                    results_.outcomes[task.id].is_remote = true;
                                    finish(task.id, recipe_for(task.id), stage, Status::cached,
                                           &task == tasks.data() ? Store::yes : Store::no);
                                    ++done_;
                                }
                            });
        batch.more_tasks = [&](bool is_short_of_work) {
            show_progress();
            return remote.take_misses(is_short_of_work);
        };
        compile(std::move(batch), &remote, show_progress);
        results_.remote_warning = remote.finish();
    }

    void compile(WorkerPool::Batch batch, RemoteStages* remote, const std::function<void()>& show_progress) {
        batch.order_for = [&, cook_id = own_process_id()](std::size_t index) {
            const Job& job = plan_.jobs[index];
            return CompileOrder{plan_.cache_dir,
                                !request_.force,
                                !request_.check,
                                plan_.request_for(job),
                                plan_.sources[job.source].job_count > 1,
                                cook_id};
        };
        Backlog writing(remote != nullptr || batch.tasks.size() > request_.workers ? request_.workers : 0);
        bool has_compiler_died = false;
        batch.finish = [&](std::size_t index, Result<std::string> packed) {
            if (packed) {
                writing.add([this, index, remote, reply = std::move(*packed)] { take_reply(index, reply, remote); });
            } else {
                has_compiler_died = true;
                Outcome& outcome = results_.outcomes[index];
                fail(outcome, {{outcome.source, 0, "the compiler " + packed.error().message}}, {});
            }
            ++done_;
            show_progress();
        };
        // A dead compiler cannot say what it read, so every header that any compiler announced stands in.
        std::vector<FileNumber> announced;
        batch.take_note = [&](const std::string& path) {
            files_.state(announced.emplace_back(files_.number_of(path)));
        };
        workers_.run(std::move(batch));
        writing.finish();
        const std::lock_guard lock(sharing_);
        if (has_compiler_died) failed_inputs_.insert(failed_inputs_.end(), announced.begin(), announced.end());
    }

    void take_reply(std::size_t index, const std::string& packed, RemoteStages* remote) {
        const CompileReply reply = from_binary<CompileReply>(packed).value();
        if (remote != nullptr) remote->offer(index, reply.stage, reply.seconds);
        finish(index, recipe_for(index), reply.stage, Status::cooked,
               cache_.bytes().is_in_memory() ? Store::yes : Store::no);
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

    void finish(std::size_t index, const StageRecipe& recipe, const CompiledStage& stage, Status status, Store store) {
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
        if (store == Store::yes) {
            const CacheWrites writes = cache_.store(request, states, stage, std::nullopt);
            const std::lock_guard lock(sharing_);
            results_.cache_writes.add(writes);
        }
        if (keys_to_save_) {
            to_save_.add(*keys_to_save_, index, stage);
            outcome.status = status;
            outcome.diagnostics.clear();  // The cook that loads the file shows the warnings.
        } else if (!write(index, recipe, stage, product, status)) {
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
    WorkerPool& workers_;
    FileTable& files_;
    const StageCache cache_;
    const bool may_find_;
    const std::uint64_t toolchain_;
    std::vector<std::uint8_t> is_left_;
    StageResults results_;
    std::optional<SharedKeys> keys_to_save_;
    ResultsToSave to_save_;
    std::atomic<std::size_t> done_ = 0;
    std::atomic<bool> saw_edit_ = false;
    IncludeCaseCheck include_case_;
    std::once_flag is_cache_prepared_;
    std::mutex sharing_;  ///< Guards the rest, and what `results_` has for all jobs together.
    std::vector<FileNumber> failed_inputs_;
    std::vector<HeldBack> held_back_;
};

}  // namespace

StageResults cook_stages(const CookRequest& request, const Plan& plan, OutputFolder& folder, Equipment& equipment,
                         const Progress& progress) {
    return StageCook(request, plan, folder, equipment).run(progress);
}

}  // namespace shaderc_cook
