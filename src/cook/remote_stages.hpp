// One cook's dealings with the remote cache: asking for stages while others compile, and sending those that did.
#pragma once

#include "cache/remote_cache.hpp"
#include "cook/shared_keys.hpp"
#include "platform/backlog.hpp"
#include "workers/scheduler.hpp"

namespace shaderc_cook {

class RemoteStages {
public:
    /// For jobs that all have this stage as their result. It is called on any thread.
    using OnHit = std::function<void(const std::vector<Task>& tasks, const CompiledStage& stage)>;

    /// Starts asking for those of `tasks` that have a key, unless the request says to compile everything.
    RemoteStages(const CookRequest& request, const SharedKeys& keys, std::vector<Task> tasks, OnHit on_hit);

    /// The tasks that must be compiled after all, as for `WorkerPool::Batch::more_tasks`.
    std::optional<std::vector<Task>> take_misses(bool is_short_of_work);

    /// Uploads the stage if the request says so, once for each key. Any thread may call it.
    void offer(std::size_t job, const CompiledStage& stage, float seconds);

    /// After the last of the misses and offers. Gives the warning, if one is due.
    std::optional<Diagnostic> finish();

private:
    struct Group {
        std::vector<Task> tasks;
        std::atomic<bool> is_offered = false;
    };

    void take_entry(const Group& group, const std::string& bytes);
    void settle(const std::vector<Task>& misses);

    const SharedKeys& keys_;
    const OnHit on_hit_;
    const bool may_write_;
    const unsigned workers_;
    ByDigest<Group> groups_;

    std::mutex mutex_;  ///< Guards these two.
    std::vector<Task> misses_;
    std::size_t unsettled_ = 0;

    Backlog unpacking_;
    std::optional<RemoteCache> server_;  ///< Last, so that its thread ends before the rest goes.
};

}  // namespace shaderc_cook
