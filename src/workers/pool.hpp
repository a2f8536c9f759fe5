// Warm compilers in their own processes.
//
// glslang spends as long building its tables for one `#version` as on fifty small stages, under a process-wide lock.
// Processes build theirs side by side, each only for the versions that it takes on, and one can die alone.
// A worker that runs out of stages is replaced by a fork of one that is warm for the rest.
#pragma once

#include <chrono>
#include <deque>
#include <functional>
#include <map>
#include <set>

#include "cache/cache.hpp"
#include "plan/request.hpp"
#include "platform/worker_process.hpp"

namespace shaderc_cook {

struct WorkerRequest {
    std::uint64_t batch = 0;  ///< Files are read once for each.
    std::string cache_dir{};
    bool may_read_cache = true;
    bool may_write_cache = true;
    std::optional<std::string> warm_up{};  ///< A version, in place of a stage.
    StageRequest stage{};
};

template <>
inline constexpr auto fields<WorkerRequest> = field_list(field("batch", &WorkerRequest::batch),
                                                         field("cacheDir", &WorkerRequest::cache_dir),
                                                         field("mayReadCache", &WorkerRequest::may_read_cache),
                                                         field("mayWriteCache", &WorkerRequest::may_write_cache),
                                                         field("warmUp", &WorkerRequest::warm_up),
                                                         field("stage", &WorkerRequest::stage));

struct WorkerReply {
    CompiledStage stage{};
    CacheWrites cache_writes{};
};

template <>
inline constexpr auto fields<WorkerReply> = field_list(field("stage", &WorkerReply::stage),
                                                       field("cacheWrites", &WorkerReply::cache_writes));

struct Task {
    std::size_t id = 0;
    std::string version{};
    std::uint64_t cost = 0;  ///< A guess. The dearest start first.
    bool is_optimized = false;
};

/// As many of `wanted` as this process has descriptors for, and at least one.
unsigned affordable_workers(unsigned wanted);

class WorkerPool {
public:
    /// Starts no process until there is work for it.
    /// It shrinks, down to one, while the system refuses more processes.
    WorkerPool(unsigned size, Limits limits) : workers_(size), limits_(limits) {}

    struct Batch {
        std::vector<Task> tasks;
        std::function<WorkerRequest(std::size_t id)> request_for;
        /// Called once for each task. The error is a crash or a limit, and has only a message.
        std::function<void(std::size_t id, Result<WorkerReply>)> finish;
        /// Called with each header that a worker is about to read.
        std::function<void(const std::string& path)> note_header{};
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
        bool is_copying = false;   ///< Waiting to be forked from a warm worker instead.
    };

    struct Worker {
        std::optional<WorkerProcess> process;
        std::set<std::string> versions;  ///< Warm, or on the way.
        std::deque<Assignment> assignments;
        Clock::duration busy_for{};  ///< On the first of them.
        bool is_quick = false;       ///< Its last stage was.
        bool is_fresh = true;        ///< It has finished no stage, and is no copy.
        bool had_company = false;    ///< Other workers were alive when it was started.
        bool is_given_up = false;    ///< The system had no room for it.
    };

    class Run;

    MaybeError send(Worker& worker, Assignment assignment, const WorkerRequest& request);

    std::vector<Worker> workers_;
    std::vector<WorkerProcess> dying_;
    Limits limits_;
    std::uint64_t batches_ = 0;
    bool is_kept_warm_ = false;
};

}  // namespace shaderc_cook
