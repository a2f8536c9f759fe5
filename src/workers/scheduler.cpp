#include "workers/scheduler.hpp"

#include <algorithm>

namespace shaderc_cook {
namespace {

/// A warm worker gets through at least this many quick stages before another could help.
constexpr std::size_t quick_stages_in_a_warm_up = warm_up_time / quick_stage_time;

/// Eight quick stages are done by then, warm-up included. So whatever still waits stands behind slow ones.
constexpr std::chrono::milliseconds slow_batch_age = 2 * warm_up_time;

/// What a worker has in hand cannot go to another, so it stays a small part of its share.
constexpr std::size_t line_for_each_in_hand = 16;

}  // namespace

void put_dearest_first(std::vector<Task>& tasks) {
    std::stable_sort(tasks.begin(), tasks.end(), [](const Task& a, const Task& b) { return a.cost > b.cost; });
}

Scheduler::Scheduler(std::vector<Task> tasks) {
    put_dearest_first(tasks);
    for (Task& task : tasks) add(std::move(task));
}

std::optional<Task> Scheduler::next_for(const WorkerState& worker, std::size_t in_hand, std::size_t pool_size) {
    if (in_hand >= (worker.is_quick ? most_in_hand : 1U)) return std::nullopt;
    const std::deque<Task>* best = nullptr;
    for (const auto& [version, queue] : queues_) {
        if (queue.empty() || !worker.versions.contains(version)) continue;
        if (best == nullptr || queue.front().cost > best->front().cost) best = &queue;
    }
    if (best == nullptr || (in_hand != 0 && best->size() <= pool_size)) return std::nullopt;
    if (in_hand >= 2 && best->size() < in_hand * pool_size * line_for_each_in_hand) return std::nullopt;
    return take(best->front().version);
}

std::optional<std::string> Scheduler::version_to_warm(const WorkerState& idle, std::span<const WorkerState* const> pool,
                                                      bool is_any_warm, std::chrono::nanoseconds batch_age) const {
    std::optional<std::string> neediest;
    std::pair<bool, std::size_t> greatest_need;
    for (const auto& entry : queues_) {
        const std::deque<Task>& queue = entry.second;
        if (queue.empty() || idle.versions.contains(entry.first)) continue;
        const auto serving = static_cast<std::size_t>(std::ranges::count_if(
            pool, [&](const WorkerState* worker) { return worker->versions.contains(entry.first); }));
        const bool are_stages_slow = queue.front().is_optimized || batch_age > slow_batch_age;
        const std::size_t stages_for_each = are_stages_slow ? 1 : quick_stages_in_a_warm_up;
        const std::size_t unfinished = queue.size() + (is_any_warm ? 1 : 0);  // A warm worker has one in hand.
        if (serving * stages_for_each >= unfinished) continue;
        const std::pair need{serving == 0, queue.size() / (serving + 1)};
        if (neediest && need <= greatest_need) continue;
        neediest = entry.first;
        greatest_need = need;
    }
    return neediest;
}

std::optional<Task> Scheduler::take(const std::string& version) {
    std::deque<Task>& queue = queues_[version];
    if (queue.empty()) return std::nullopt;
    Task task = std::move(queue.front());
    queue.pop_front();
    return task;
}

void Scheduler::put_back(Task task) { queues_[task.version].push_front(std::move(task)); }

void Scheduler::add(Task task) { queues_[task.version].push_back(std::move(task)); }

bool Scheduler::is_empty() const {
    return std::ranges::all_of(queues_, [](const auto& entry) { return entry.second.empty(); });
}

}  // namespace shaderc_cook
