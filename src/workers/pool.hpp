// Warm compilers in their own processes, held to the limits on time and memory.
//
// glslang builds its tables under a process-wide lock. Processes build theirs side by side, and one can die alone.
#pragma once

#include <functional>

#include "platform/worker_process.hpp"
#include "workers/limits.hpp"
#include "workers/protocol.hpp"
#include "workers/scheduler.hpp"

namespace shaderc_cook {

/// As many of `wanted` as this process has descriptors for, and at least one.
unsigned affordable_workers(unsigned wanted);

class WorkerPool {
public:
    /// Starts no process until there is work for it. It shrinks, down to one, while the system refuses more.
    WorkerPool(unsigned size, Limits limits) : workers_(size), limits_(limits) {}

    struct Batch {
        std::vector<Task> tasks{};
        std::function<Order(std::size_t id)> order_for{};
        /// Called once for each task, with the packed reply. An error ends the sentence "the compiler ...".
        std::function<void(std::size_t id, Result<std::string> reply)> finish{};
        std::function<void(const std::string& note)> take_note{};

        /// For tasks that come late. It is asked again and again, until it gives nothing.
        std::function<std::optional<std::vector<Task>>(bool is_short_of_work)> more_tasks{};
        std::string likely_version{};  ///< Of those. One worker warms up for it in the meantime.
    };

    void run(Batch batch);

    /// Has a worker get ready for these versions in the background, and keeps workers warm from then on.
    void warm_up(const std::set<std::string>& versions);

    /// Lets the processes start dying while the caller finishes up. The pool can still be used.
    void dismiss();

private:
    using Clock = std::chrono::steady_clock;

    struct Assignment {
        std::string version;
        std::optional<Task> task;  ///< Absent for a warm-up.
        bool is_copying = false;   ///< Waiting to be copied from a warm worker instead.
    };

    struct Worker {
        std::optional<WorkerProcess> process;
        WorkerState state;
        std::deque<Assignment> assignments;
        Clock::duration busy_for{};                    ///< On the first of them.
        std::optional<Clock::duration> waiting_since;  ///< As `busy_for` was then.
        bool is_fresh = true;                          ///< It has finished no stage, and is no copy.
        bool had_company = false;                      ///< Other workers were alive at the same time.
        bool is_given_up = false;                      ///< The system had no room for it.
    };

    class Run;

    void warm_one_for(const std::string& version);
    Result<void> send(Worker& worker, Assignment assignment, Order order);

    std::vector<Worker> workers_;
    std::vector<WorkerProcess> dying_;
    Limits limits_;
    std::uint64_t batches_ = 0;
    bool is_kept_warm_ = false;
};

}  // namespace shaderc_cook
