#include "workers/pool.hpp"

#include <sstream>
#include <thread>

#include "platform/jobserver.hpp"
#include "platform/machine.hpp"
#include "runtime/binary.hpp"
#include "runtime/diagnostics.hpp"

namespace shaderc_cook {
namespace {

/// How often the limits are checked. A compiler that runs away takes about 10 MiB in this time.
constexpr std::chrono::milliseconds tick{10};

/// Waking up costs more than taking a reply, so replies are left to gather while every worker has this much to do.
constexpr std::size_t plenty_in_hand = most_in_hand / 2;
constexpr std::chrono::milliseconds nap{5};

/// A gap this long between two ticks means that the tool was suspended, which must not count against a stage.
constexpr std::chrono::milliseconds longest_tick{500};

/// A worker that has held more is replaced, so that what one stage left behind does not count against the next.
std::uint64_t most_memory_to_carry_over(std::uint64_t limit) {
    return std::min(limit / 4 * 3, std::uint64_t{512} << 20);
}

}  // namespace

unsigned affordable_workers(unsigned wanted) {
    // Each has its pipe, perhaps that of the worker it replaced, and a thread here with a folder and a file open.
    constexpr unsigned for_each = 4;
    constexpr unsigned for_the_event_loop = 16;
    const unsigned spare = spare_descriptors(for_each * wanted + for_the_event_loop);
    return (std::max(spare, for_each + for_the_event_loop) - for_the_event_loop) / for_each;
}

Result<void> WorkerPool::send(Worker& worker, Assignment assignment, Order order) {
    if (!worker.process) {
        worker.had_company = !dying_.empty();
        for (Worker& other : workers_) {  // Those may still be starting, and so be crowded out by this one.
            if (other.process) worker.had_company = other.had_company = true;
        }
        auto process = WorkerProcess::start(worker_arguments());
        if (!process) return process.error();
        worker.process = std::move(*process);
    }
    worker.process->send(to_binary(WorkerRequest{batches_, std::move(order)}));
    worker.state.versions.insert(assignment.version);
    worker.assignments.push_back(std::move(assignment));
    return {};
}

/// One batch on its way through the pool.
class WorkerPool::Run {
public:
    Run(WorkerPool& pool, Batch batch)
        : pool_(pool), batch_(std::move(batch)), unfinished_(batch_.tasks.size()), scheduler_(std::move(batch_.tasks)) {
        ++pool_.batches_;
        for (const Worker& worker : pool_.workers_) states_.push_back(&worker.state);
    }

    Run(const Run&) = delete;
    Run& operator=(const Run&) = delete;
    ~Run() { keep_job_slots(0); }

    void finish() {
        if (!batch_.likely_version.empty()) pool_.warm_one_for(batch_.likely_version);
        while (!is_done()) {
            take_late_tasks();
            for (Worker& worker : pool_.workers_) feed(worker);
            for (Worker& worker : pool_.workers_) enlist(worker);
            keep_job_slots(busy_workers());
            if (!is_done()) collect();
        }
    }

private:
    /// What earlier stages left in a worker counts towards its memory, and might even be what made it crash.
    enum class Blame : std::uint8_t { always, if_fresh };

    [[nodiscard]] bool is_done() const { return unfinished_ == 0 && !batch_.more_tasks; }

    void take_late_tasks() {
        if (!batch_.more_tasks) return;
        auto tasks = batch_.more_tasks(scheduler_.is_empty());
        if (!tasks) {
            batch_.more_tasks = {};
            return;
        }
        unfinished_ += tasks->size();
        for (Task& task : *tasks) scheduler_.add(std::move(task));
    }

    [[nodiscard]] std::size_t busy_workers() const {
        const auto is_busy = [](const Worker& worker) { return !worker.assignments.empty(); };
        return static_cast<std::size_t>(std::ranges::count_if(pool_.workers_, is_busy));
    }

    [[nodiscard]] bool gets_slot(const Worker& worker) const {
        return !worker.assignments.empty() || claim_job_slots(busy_workers() + 1);
    }

    void feed(Worker& worker) {
        while (auto task = scheduler_.next_for(worker.state, worker.assignments.size(), pool_.workers_.size())) {
            if (!gets_slot(worker)) return scheduler_.put_back(std::move(*task));
            assign(worker, *task);
        }
    }

    void assign(Worker& worker, const Task& task) {
        if (!pool_.send(worker, {task.version, task}, batch_.order_for(task.id))) scheduler_.put_back(task);
    }

    /// Has an idle worker warm up. It takes no stage until it is ready, so a guess that turns out wrong delays nothing.
    void enlist(Worker& worker) {
        if (!worker.assignments.empty() || worker.is_given_up) return;
        const auto version = scheduler_.version_to_warm(worker.state, states_, is_any_warm_, Clock::now() - started_);
        if (!version || !gets_slot(worker) || copy_warm_worker(worker, *version)) return;
        const auto sent = pool_.send(worker, {*version, {}}, WarmUpOrder{*version});
        if (!sent) make_do_without(worker, worker.had_company, *version, sent.error());
    }

    /// After a worker could not be started. If it had the machine to itself there is no more to try, so a stage fails.
    void make_do_without(Worker& worker, bool had_company, const std::string& version, const Diagnostic& error) {
        worker = Worker{};
        if (!had_company) {
            if (const auto task = scheduler_.take(version)) report(*task, error);
            return;
        }
        pool_.dying_.clear();
        const auto is_other_usable = [&](const Worker& other) { return &other != &worker && !other.is_given_up; };
        worker.is_given_up = std::ranges::any_of(pool_.workers_, is_other_usable);
    }

    /// Copying a warm worker is far quicker than warming up, if it is not in a long stage. The copy replaces `idle`,
    /// unless what that is warm for will be wanted in a later batch.
    bool copy_warm_worker(Worker& idle, const std::string& version) {
        if ((pool_.is_kept_warm_ && idle.process) || has_copy_failed_) return false;
        for (const Worker& original : pool_.workers_) {
            if (!original.state.is_quick || original.busy_for > quick_stage_time ||
                !original.state.versions.contains(version))
                continue;
            auto process = original.process->copy();
            if (!process) return false;
            if (idle.process) pool_.dying_.emplace_back(std::move(*idle.process)).kill();
            idle = Worker{};
            idle.process = std::move(process);
            idle.state.versions = original.state.versions;
            idle.assignments.push_back({version, {}, true});
            idle.is_fresh = false;
            return true;
        }
        return false;
    }

    void collect() {
        // Closing a worker runs the event loop too, so messages may be waiting already.
        if (receive_all()) return;
        const auto can_wait = [](const Worker& worker) {
            return worker.assignments.empty() || worker.assignments.size() >= plenty_in_hand;
        };
        if (busy_workers() != 0 && std::ranges::all_of(pool_.workers_, can_wait)) std::this_thread::sleep_for(nap);
        WorkerProcess::wait_for_news(batch_.more_tasks ? tick / 5 : tick);
        receive_all();
    }

    /// True if any worker had news.
    bool receive_all() {
        const Clock::time_point now = Clock::now();
        const Clock::duration passed = std::min<Clock::duration>(now - std::exchange(last_tick_, now), longest_tick);
        const bool is_memory_due = now - last_memory_check_ >= tick;
        if (is_memory_due) last_memory_check_ = now;
        bool has_news = false;
        for (Worker& worker : pool_.workers_) {
            if (worker.assignments.empty()) continue;
            worker.busy_for += passed;
            if (auto message = worker.process->receive()) {
                take(worker, std::move(*message));
                has_news = true;
            } else {
                has_news |= !keeps_to_limits(worker, is_memory_due);
            }
        }
        return has_news;
    }

    void take(Worker& worker, Result<WorkerProcess::Message> message) {
        if (!message) return fail(worker, message.error(), Blame::if_fresh);
        if (message->is_note) return take_note(worker, message->bytes);
        if (message->peak_memory > memory_limit()) return fail_for_memory(worker);
        const Assignment done = std::move(worker.assignments.front());
        worker.assignments.pop_front();
        worker.state.is_quick = std::exchange(worker.busy_for, {}) < quick_stage_time && done.task;
        worker.is_fresh = worker.is_fresh && !done.task;
        is_any_warm_ = true;
        if (done.task && message->peak_memory > most_memory_to_carry_over(memory_limit())) retire(worker);
        feed(worker);
        if (done.task) report(*done.task, std::move(message->bytes));
    }

    void take_note(Worker& worker, const std::string& note) const {
        if (note == note_of_waiting) {
            worker.waiting_since = worker.busy_for;
        } else if (note == note_of_going_on) {
            worker.busy_for = std::exchange(worker.waiting_since, std::nullopt).value_or(worker.busy_for);
        } else {
            batch_.take_note(note);
        }
    }

    /// Ends a worker that does not.
    bool keeps_to_limits(Worker& worker, bool is_memory_due) {
        // The worker that it waits for is ended within one limit.
        if (worker.busy_for > (worker.waiting_since ? 3 : 1) * pool_.limits_.time) {
            std::ostringstream seconds;
            seconds << pool_.limits_.time.count();
            fail(worker, fault("did not finish within the time limit of ", seconds.str(), " s (--time-limit)"),
                 Blame::always);
            return false;
        }
        if (!is_memory_due || worker.busy_for < 2 * tick || worker.process->memory_in_use() <= memory_limit())
            return true;
        fail_for_memory(worker);
        return false;
    }

    [[nodiscard]] std::uint64_t memory_limit() const { return pool_.limits_.memory_mib << 20; }

    void fail_for_memory(Worker& worker) {
        fail(worker, fault("went past the memory limit of ", pool_.limits_.memory_mib, " MiB (--memory-limit)"),
             Blame::if_fresh);
    }

    /// Blames what the worker was on. For a warm-up that is a stage in line, so that every failure is progress.
    void fail(Worker& worker, const Diagnostic& error, Blame blame) {
        const Assignment failed = std::move(worker.assignments.front());
        worker.assignments.pop_front();
        const bool is_excused = blame == Blame::if_fresh && (!worker.is_fresh || worker.state.versions.size() > 1);
        const bool had_company = worker.had_company;
        retire(worker);
        if (failed.is_copying) {  // No stage is at fault, and warming up is still possible.
            has_copy_failed_ = true;
        } else if (failed.task && is_excused) {
            assign(worker, *failed.task);
        } else if (failed.task) {
            report(*failed.task, error);
        } else if (!is_excused) {
            make_do_without(worker, had_company, failed.version, error);
        }
    }

    void retire(Worker& worker) {
        for (Assignment& waiting : worker.assignments) {
            if (waiting.task) scheduler_.put_back(std::move(*waiting.task));
        }
        worker = Worker{};
    }

    void report(const Task& task, Result<std::string> reply) {
        --unfinished_;
        batch_.finish(task.id, std::move(reply));
    }

    WorkerPool& pool_;
    Batch batch_;
    std::size_t unfinished_;
    Scheduler scheduler_;
    std::vector<const WorkerState*> states_;
    bool is_any_warm_ = false;
    bool has_copy_failed_ = false;
    const Clock::time_point started_ = Clock::now();
    Clock::time_point last_tick_ = started_;
    Clock::time_point last_memory_check_ = started_;
};

void WorkerPool::run(Batch batch) {
    if (batches_ != 0 || is_kept_warm_) WorkerProcess::wait_for_news({});
    for (Worker& worker : workers_) {  // One that died while idle is no stage's fault.
        worker.is_given_up = false;
        if (worker.process && worker.assignments.empty() && worker.process->receive()) worker = Worker{};
    }
    Run(*this, std::move(batch)).finish();
}

void WorkerPool::warm_up(const std::set<std::string>& versions) {
    is_kept_warm_ = true;
    dying_.clear();
    for (const std::string& version : versions) warm_one_for(version);
}

void WorkerPool::warm_one_for(const std::string& version) {
    const auto is_warm = [&](const Worker& worker) { return worker.state.versions.contains(version); };
    if (std::ranges::none_of(workers_, is_warm))
        std::ignore = send(workers_.front(), {version, {}}, WarmUpOrder{version});  // A batch will try again.
}

void WorkerPool::dismiss() {
    for (Worker& worker : workers_) {
        if (!worker.process) continue;
        dying_.emplace_back(std::move(*worker.process)).kill();
        worker = Worker{};
    }
}

}  // namespace shaderc_cook
