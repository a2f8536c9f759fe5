#include "cook/remote_stages.hpp"

#include <cmath>

#include "platform/machine.hpp"
#include "runtime/diagnostics.hpp"

namespace shaderc_cook {
namespace {

unsigned connections_worth_opening(const RemoteSettings& settings, std::size_t requests) {
    constexpr unsigned most = 192;  // At 20 ms for each request, this many fetch faster than two cores can write.
    if (!settings.is_encrypted()) return most;
    // Each connection costs a handshake of about 4 ms, and shares out the round trips. Their sum is least near here.
    return std::min(most, 1 + static_cast<unsigned>(2 * std::sqrt(static_cast<double>(requests))));
}

unsigned affordable_connections(unsigned wanted, unsigned workers) {
    const unsigned for_the_rest = 32 + 4 * workers;
    return std::max(spare_descriptors(2 * wanted + for_the_rest), 2 + for_the_rest) / 2 - for_the_rest / 2;
}

}  // namespace

RemoteStages::RemoteStages(const CookRequest& request, const SharedKeys& keys, std::vector<Task> tasks, OnHit on_hit)
    : keys_(keys),
      on_hit_(std::move(on_hit)),
      may_write_(request.remote.may_write && !request.check),
      workers_(request.workers),
      unpacking_(request.workers) {
    put_dearest_first(tasks);
    std::vector<Digest> wanted;
    for (const Task& task : tasks) {
        const std::optional<Digest>& key = keys.of(task.id);
        if (key) groups_[*key].tasks.push_back(task);
        if (!key || request.force) {
            misses_.push_back(task);
        } else if (groups_[*key].tasks.size() == 1) {
            wanted.push_back(*key);
        }
    }
    unsettled_ = wanted.size();
    RemoteSettings settings = request.remote;
    settings.may_write = may_write_;
    const unsigned connections = connections_worth_opening(settings, groups_.size());
    server_.emplace(std::move(settings), affordable_connections(connections, request.workers));
    for (const Digest& key : wanted) {
        server_->get(key, [this, group = &groups_.at(key)](std::optional<std::string> entry) {
            if (!entry) return settle(group->tasks);
            unpacking_.add([this, group, bytes = std::move(*entry)] { take_entry(*group, bytes); });
        });
    }
}

void RemoteStages::take_entry(const Group& group, const std::string& bytes) {
    const auto entry = keys_.unpack(group.tasks[0].id, bytes);
    if (!entry) {
        server_->note_bad_entry();
        return settle(group.tasks);
    }
    // Counted as on four cores at most, so that a large machine does not find a healthy server slow.
    const double seconds = entry->seconds > 1e-3 ? std::min<double>(entry->seconds, 1) : 1e-3;
    server_->note_time_saved(RemoteCache::Seconds(seconds / std::min(workers_, 4U)));
    settle({});
    on_hit_(group.tasks, entry->stage);
}

void RemoteStages::settle(const std::vector<Task>& misses) {
    const std::lock_guard lock(mutex_);
    move_to_end(misses_, misses);
    --unsettled_;
}

std::optional<std::vector<Task>> RemoteStages::take_misses(bool is_short_of_work) {
    const std::lock_guard lock(mutex_);
    server_->set_is_waited_for(is_short_of_work && unsettled_ != 0);
    if (misses_.empty() && unsettled_ == 0) return std::nullopt;
    return std::exchange(misses_, {});
}

void RemoteStages::offer(std::size_t job, const CompiledStage& stage, float seconds) {
    const std::optional<Digest>& key = keys_.of(job);
    if (!may_write_ || !key || stage.files.empty() || groups_.at(*key).is_offered.exchange(true)) return;
    if (auto entry = keys_.pack(job, {stage, seconds})) server_->put(*key, std::move(*entry));
}

std::optional<Diagnostic> RemoteStages::finish() {
    unpacking_.finish();
    return server_->finish();
}

}  // namespace shaderc_cook
