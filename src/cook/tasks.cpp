#include "cook/tasks.hpp"

#include <random>

#include "platform/machine.hpp"
#include "workers/disk_sources.hpp"

namespace shaderc_cook {
namespace {

/// From the source's text alone.
Task guess_at_work(const Family& family, const std::string& path) {
    if (family.entry) return {};
    const CompileOptions& options = family.options;
    const DiskSource file = DiskSources().load(path);
    const Source& source = *file.source;
    std::uint64_t cost = source.text.size();
    for (std::size_t at = 0; (at = source.text.find("#include", at)) != std::string::npos; ++at) cost += 8192;
    const bool is_optimized = options.optimize != Optimization::none;
    return {0, version_of(source.text, options), is_optimized ? 4 * cost : cost, is_optimized};
}

}  // namespace

std::vector<Task> tasks_for(const Plan& plan, const std::vector<std::size_t>& jobs, unsigned threads) {
    std::vector<std::size_t> starts;  // Of each family's run in `jobs`, and then the end.
    for (std::size_t i = 0; i < jobs.size(); ++i) {
        const Job& job = plan.jobs[jobs[i]];
        if (i == 0 || job.source != plan.jobs[jobs[i - 1]].source || job.family != plan.jobs[jobs[i - 1]].family)
            starts.push_back(i);
    }
    starts.push_back(jobs.size());
    std::vector<Task> tasks(jobs.size());
    parallel_for(starts.size() - 1, threads, [&](std::size_t run) {
        const Job& first = plan.jobs[jobs[starts[run]]];
        Task task = guess_at_work(*first.family, plan.sources[first.source].path);
        for (std::size_t i = starts[run]; i < starts[run + 1]; ++i) {
            task.id = jobs[i];
            tasks[i] = task;
        }
        // Neighbours are the likeliest to yield one module, and a worker would only wait for the other.
        const auto family = std::span(tasks).subspan(starts[run], starts[run + 1] - starts[run]);
        std::shuffle(family.begin(), family.end(), std::minstd_rand());  // NOLINT(bugprone-random-generator-seed)
    });
    return tasks;
}

}  // namespace shaderc_cook
