#include "workers/pool.hpp"

#include <sstream>

#include "cache/binary.hpp"
#include "platform/machine.hpp"
#include "runtime/strings.hpp"

namespace shaderc_cook {
namespace {

using namespace std::chrono_literals;

/// What runs inside a worker process.
class StageService {
public:
    std::string operator()(std::string_view bytes, const WorkerProcess::Notify& notify) {
        const WorkerRequest request = decode<WorkerRequest>(bytes).value();
        WorkerReply reply;
        if (request.warm_up) {
            warm_up_compiler(*request.warm_up);
            return encoded(reply);
        }
        if (std::exchange(batch_, request.batch) != request.batch) {
            sources_.clear();
            cache_.emplace(request.cache_dir, request.may_write_cache);
        }
        const OptimizerMemo memo{
            [&](const Digest& key) { return request.may_read_cache ? cache_->find_module(key) : std::nullopt; },
            [&](const Digest& key, std::string_view module) {
                reply.cache_writes.add(cache_->store_module(key, module));
            }};
        sources_.announce = [&](const std::string& path) {
            if (path != request.stage.source) notify(path);
        };
        const Digest source = sources_.load(request.stage.source)->state.digest;
        reply.stage = compile_stage(request.stage, sources_, memo);
        if (!reply.stage.module.empty()) reply.cache_writes.add(cache_->store(request.stage, source, reply.stage));
        return encoded(reply);
    }

private:
    std::uint64_t batch_ = 0;
    SourceCache sources_;
    std::optional<Cache> cache_;
};

}  // namespace

unsigned affordable_workers(unsigned wanted) {
    // Each has its socket, perhaps that of the worker it replaced, and a thread here with a folder and a file open.
    constexpr unsigned for_each = 4;
    constexpr unsigned for_the_rest = 4;
    const unsigned spare = spare_descriptors(for_each * wanted + for_the_rest);
    return std::max(spare, for_each + for_the_rest) / for_each - for_the_rest / for_each;
}

MaybeError WorkerPool::send(Worker& worker, Assignment assignment, const WorkerRequest& request) {
    if (!worker.process) {
        worker.had_company = !dying_.empty() || std::any_of(workers_.begin(), workers_.end(), [](const Worker& other) {
            return other.process.has_value();
        });
        auto process = WorkerProcess::start(StageService{});
        if (!process) return process.error();
        worker.process = std::move(*process);
    }
    worker.process->send(encoded(request));
    worker.versions.insert(assignment.version);
    worker.assignments.push_back(std::move(assignment));
    return std::nullopt;
}

/// One batch on its way through the pool.
class WorkerPool::Run {
public:
    Run(WorkerPool& pool, Batch batch) : pool_(pool), batch_(std::move(batch)), unfinished_(batch_.tasks.size()) {
        std::stable_sort(batch_.tasks.begin(), batch_.tasks.end(),
                         [](const Task& a, const Task& b) { return a.cost > b.cost; });
        for (Task& task : batch_.tasks) queues_[task.version].push_back(std::move(task));
        ++pool_.batches_;
    }

    void finish() {
        while (unfinished_ > 0) {
            for (Worker& worker : pool_.workers_) feed(worker);
            for (Worker& worker : pool_.workers_) enlist(worker);
            if (unfinished_ > 0) collect();
        }
    }

private:
    using Queue = std::deque<Task>;

    /// What earlier stages left in a worker counts towards its memory, and might even be what made it crash.
    enum class Blame : std::uint8_t { always, if_fresh };

    /// Gives a worker stages that it is warm for. While they are quick it gets one more, so that it never waits for us.
    void feed(Worker& worker) {
        while (worker.assignments.size() < (worker.is_quick ? 2U : 1U)) {
            Queue* best = nullptr;
            for (auto& [version, queue] : queues_) {
                if (queue.empty() || !worker.versions.contains(version)) continue;
                if (best == nullptr || queue.front().cost > best->front().cost) best = &queue;
            }
            if (best == nullptr) return;
            const WorkerRequest request = request_for(best->front());
            // A request that overfills the socket would block us while the worker blocks on its reply.
            const bool may_wait_in_line = best->size() > pool_.workers_.size() && encoded(request).size() < 32768;
            if (!worker.assignments.empty() && !may_wait_in_line) return;
            pool_.send(worker, {best->front().version, best->front()}, request);
            best->pop_front();
        }
    }

    /// Has an idle worker warm up for the version that most needs another. It takes no stage until it is ready, so a
    /// guess that turns out wrong delays nothing.
    void enlist(Worker& worker) {
        if (!worker.assignments.empty() || worker.is_given_up) return;
        const std::string* neediest = nullptr;
        std::pair<bool, std::size_t> greatest_need;
        for (const auto& entry : queues_) {
            const Queue& queue = entry.second;
            const auto serving = static_cast<std::size_t>(
                std::count_if(pool_.workers_.begin(), pool_.workers_.end(),
                              [&](const Worker& w) { return w.versions.contains(entry.first); }));
            if (queue.empty() || worker.versions.contains(entry.first)) continue;
            const bool are_stages_slow = queue.front().is_optimized || Clock::now() - started_ > 150ms;
            const std::size_t worth_a_worker = are_stages_slow ? 1 : 8;
            if (serving * worth_a_worker >= queue.size() + (has_warm_worker_ ? 1 : 0)) continue;
            const std::pair need{serving == 0, queue.size() / (serving + 1)};
            if (neediest == nullptr || need > greatest_need)
                std::tie(neediest, greatest_need) = std::pair(&entry.first, need);
        }
        if (neediest == nullptr || copy_warm_worker(worker, *neediest)) return;
        const MaybeError error = pool_.send(worker, {*neediest, {}}, {.warm_up = *neediest});
        if (error && !make_do_without(worker)) fail_next_of(*neediest, error->message);
    }

    /// After a worker could not be started. False if it had the machine to itself, so that there is no more to try.
    bool make_do_without(Worker& worker) {
        const bool had_company = worker.had_company;
        worker = Worker{};
        if (!had_company) return false;
        pool_.dying_.clear();
        const auto is_other_usable = [&](const Worker& other) { return &other != &worker && !other.is_given_up; };
        worker.is_given_up = std::any_of(pool_.workers_.begin(), pool_.workers_.end(), is_other_usable);
        return true;
    }

    /// Forking a warm worker is far quicker than warming up, if it is not in a long stage. The copy
    /// replaces `idle`, unless what that is warm for will be wanted in a later batch.
    bool copy_warm_worker(Worker& idle, const std::string& version) {
        if ((pool_.is_kept_warm_ && idle.process) || has_copy_failed_) return false;
        for (const Worker& original : pool_.workers_) {
            if (!original.is_quick || original.busy_for > 10ms || !original.versions.contains(version)) continue;
            auto process = original.process->copy();
            if (!process) return false;
            if (idle.process) pool_.dying_.emplace_back(std::move(*idle.process)).kill();
            idle = {std::move(*process), original.versions, {{version, {}, true}}};
            idle.is_fresh = false;
            return true;
        }
        return false;
    }

    void collect() {
        std::vector<Worker*> busy;
        std::vector<const WorkerProcess*> processes;
        for (Worker& worker : pool_.workers_) {
            if (worker.assignments.empty()) continue;
            busy.push_back(&worker);
            processes.push_back(&*worker.process);
        }
        if (busy.empty()) return;
        const std::vector<bool> ready = WorkerProcess::wait_for_any(processes, 10ms);
        // Capped, so that time spent suspended does not count against a stage.
        const Clock::time_point now = Clock::now();
        const Clock::duration passed = std::min<Clock::duration>(now - std::exchange(last_tick_, now), 500ms);
        for (std::size_t i = 0; i < busy.size(); ++i) {
            busy[i]->busy_for += passed;
            ready[i] ? receive(*busy[i]) : enforce_limits(*busy[i]);
        }
    }

    void receive(Worker& worker) {
        const auto reply = worker.process->receive();
        if (!reply) return fail(worker, "the compiler " + worker.process->cause_of_death(), Blame::if_fresh);
        if (reply->is_note) return batch_.note_header(reply->bytes);
        if (reply->peak_memory > memory_limit()) return fail_for_memory(worker);
        const Assignment done = std::move(worker.assignments.front());
        worker.assignments.pop_front();
        worker.is_quick = std::exchange(worker.busy_for, {}) < 10ms && done.task;
        worker.is_fresh = worker.is_fresh && !done.task;
        has_warm_worker_ = true;
        // What one stage left behind must not count against the next.
        if (done.task && reply->peak_memory > std::min(memory_limit() / 4 * 3, std::uint64_t{512} << 20))
            retire(worker);
        feed(worker);
        if (done.task) report(*done.task, decode<WorkerReply>(reply->bytes).value());
    }

    void enforce_limits(Worker& worker) {
        if (worker.busy_for > pool_.limits_.time) {
            std::ostringstream message;
            message << "the compiler did not finish within the time limit of " << pool_.limits_.time.count()
                    << " s (--time-limit)";
            fail(worker, message.str(), Blame::always);
        } else if (worker.busy_for > 20ms && worker.process->memory_in_use() > memory_limit()) {
            fail_for_memory(worker);
        }
    }

    [[nodiscard]] std::uint64_t memory_limit() const { return pool_.limits_.memory_mib << 20; }

    void fail_for_memory(Worker& worker) {
        fail(worker,
             concat("the compiler went past the memory limit of ", pool_.limits_.memory_mib, " MiB (--memory-limit)"),
             Blame::if_fresh);
    }

    /// Blames what the worker was on. For a warm-up that is a stage in line, so that every failure is progress.
    void fail(Worker& worker, const std::string& message, Blame blame) {
        Assignment failed = std::move(worker.assignments.front());
        worker.assignments.pop_front();
        const bool is_excused = blame == Blame::if_fresh && (!worker.is_fresh || worker.versions.size() > 1);
        const bool had_company = worker.had_company;
        retire(worker);
        if (failed.is_copying) {  // No stage is at fault, and warming up is still possible.
            has_copy_failed_ = true;
        } else if (failed.task && is_excused) {
            retry_in_fresh_worker(worker, *failed.task);
        } else if (failed.task) {
            report(*failed.task, Diagnostic{.message = message});
        } else if (!is_excused) {
            worker.had_company = had_company;
            if (!make_do_without(worker)) fail_next_of(failed.version, message);
        }
    }

    void retry_in_fresh_worker(Worker& worker, const Task& task) {
        if (pool_.send(worker, {task.version, task}, request_for(task))) queues_[task.version].push_front(task);
    }

    [[nodiscard]] WorkerRequest request_for(const Task& task) const {
        WorkerRequest request = batch_.request_for(task.id);
        request.batch = pool_.batches_;
        return request;
    }

    void fail_next_of(const std::string& version, const std::string& message) {
        Queue& queue = queues_[version];
        if (queue.empty()) return;
        report(queue.front(), Diagnostic{.message = message});
        queue.pop_front();
    }

    void retire(Worker& worker) {
        for (Assignment& waiting : worker.assignments) {
            if (waiting.task) queues_[waiting.version].push_front(std::move(*waiting.task));
        }
        worker = Worker{};
    }

    void report(const Task& task, Result<WorkerReply> reply) {
        --unfinished_;
        batch_.finish(task.id, std::move(reply));
    }

    WorkerPool& pool_;
    Batch batch_;
    std::map<std::string, Queue> queues_;
    std::size_t unfinished_;
    bool has_warm_worker_ = false;
    bool has_copy_failed_ = false;
    const Clock::time_point started_ = Clock::now();
    Clock::time_point last_tick_ = started_;
};

void WorkerPool::run(Batch batch) {
    for (Worker& worker : workers_) {  // One that died while idle is no stage's fault.
        worker.is_given_up = false;
        if (!worker.process || !worker.assignments.empty()) continue;
        if (WorkerProcess::wait_for_any(std::array<const WorkerProcess*, 1>{&*worker.process}, 0ms)[0])
            worker = Worker{};
    }
    Run(*this, std::move(batch)).finish();
}

void WorkerPool::warm_up(const std::set<std::string>& versions) {
    is_kept_warm_ = true;
    dying_.clear();
    for (const std::string& version : versions) {
        const auto is_warm = [&](const Worker& worker) { return worker.versions.contains(version); };
        if (std::none_of(workers_.begin(), workers_.end(), is_warm))
            send(workers_.front(), {version, {}}, {.warm_up = version});
    }
}

void WorkerPool::dismiss() {
    for (Worker& worker : workers_) {
        if (!worker.process) continue;
        dying_.emplace_back(std::move(*worker.process)).kill();
        worker = Worker{};
    }
}

}  // namespace shaderc_cook
