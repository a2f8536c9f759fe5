// Which worker takes which stage, and when another is worth warming up. It knows no process and no clock.
//
// glslang spends as long building its tables for one `#version` as on eighty small stages. So each worker builds them
// only for the versions that it takes on. docs/performance.md has the measurements that the constants come from.
#pragma once

#include <chrono>
#include <deque>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

namespace shaderc_cook {

/// What glslang 12 takes to build its tables for one version.
inline constexpr std::chrono::milliseconds warm_up_time{80};

/// Lies between the sample tree's stages, at about 1 ms each, and Q2RTX's, at about 20.
inline constexpr std::chrono::milliseconds quick_stage_time{10};

inline constexpr std::size_t most_in_hand = 24;

struct Task {
    std::size_t id = 0;
    std::string version{};
    std::uint64_t cost = 0;  ///< A guess. The dearest start first.
    bool is_optimized = false;
};

void put_dearest_first(std::vector<Task>& tasks);

struct WorkerState {
    std::set<std::string> versions{};  ///< Warm, or on the way.
    bool is_quick = false;             ///< Its last stage was.
};

class Scheduler {
public:
    explicit Scheduler(std::vector<Task> tasks);

    /// The dearest task that a worker is warm for, given how many orders it has `in_hand`. While its stages are quick
    /// it gets more, so that it never waits for us, unless the few that are left might go to an idle worker.
    std::optional<Task> next_for(const WorkerState& worker, std::size_t in_hand, std::size_t pool_size);

    /// The version that most needs this idle worker, if any is worth a warm-up.
    [[nodiscard]] std::optional<std::string> version_to_warm(const WorkerState& idle,
                                                             std::span<const WorkerState* const> pool, bool is_any_warm,
                                                             std::chrono::nanoseconds batch_age) const;

    /// The next in line for this version, whoever is warm.
    std::optional<Task> take(const std::string& version);
    void put_back(Task task);

    /// Behind those that wait already.
    void add(Task task);
    [[nodiscard]] bool is_empty() const;

private:
    std::map<std::string, std::deque<Task>> queues_;  ///< By version.
};

}  // namespace shaderc_cook
