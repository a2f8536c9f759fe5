#include "cook/shared_keys.hpp"

#include "platform/machine.hpp"
#include "runtime/path_strings.hpp"
#include "runtime/strings.hpp"
#include "workers/disk_sources.hpp"

namespace shaderc_cook {
namespace {

/// A header may be reached as "a/x" and as "b/../a/x", and `likely_probes` follows only one of those ways further.
std::string normal_form(const Probe& probe) {
    const std::string_view root = root_of(probe.path);
    std::vector<std::string_view> steps;
    for (const std::string_view step : split(std::string_view(probe.path).substr(root.size()), '/')) {
        if (step == ".." && !steps.empty() && steps.back() != "..") {
            steps.pop_back();
        } else {
            steps.push_back(step);
        }
    }
    return concat(probe.root, ':', root, join(steps, "/"));
}

}  // namespace

SharedKeys::SharedKeys(const Plan& plan, const StageCache& cache, FileTable& files,
                       const std::vector<std::size_t>& jobs, unsigned threads)
    : plan_(plan), files_(files), jobs_(plan.jobs.size()) {
    constexpr std::size_t run = 32;  // Of jobs that share what has been read.
    parallel_for((jobs.size() + run - 1) / run, threads, [&](std::size_t part) {
        DiskSources disk;
        std::vector<Probe> probes;
        std::vector<FileState> states;
        const auto read = [&](const std::string& path) {
            const DiskSource file = disk.load(path);
            states.push_back(file.state);
            return file.source;
        };
        const Job* last = nullptr;
        std::shared_ptr<LikelyFiles> likely;
        for (std::size_t i = part * run; i < std::min(jobs.size(), (part + 1) * run); ++i) {
            const Job& job = plan.jobs[jobs[i]];
            if (job.family->entry) continue;
            const StageRequest request = plan.request_for(job);
            if (last == nullptr || last->source != job.source || last->family != job.family) {
                states.clear();
                probes = likely_probes(request, {read, {}});
                likely = std::make_shared<LikelyFiles>();
                for (std::size_t p = 0; p < probes.size(); ++p)
                    likely->emplace(normal_form(probes[p]), states[p].digest);
                last = &job;
            }
            jobs_[jobs[i]] = {cache.shared_key(request, probes, states), likely};
        }
    });
}

bool SharedKeys::fits(std::size_t job, const CompiledStage& stage) const {
    const StageRequest request = plan_.request_for(plan_.jobs[job]);
    const LikelyFiles& likely = *jobs_[job].files;
    if (stage.probes.empty() || stage.probes[0] != Probe{0, std::string(file_name_of(request.source))}) return false;
    std::vector<FileState> states;
    for (const Probe& probe : stage.probes) {
        // Before the disk is asked, so that a server cannot have us look wherever it likes.
        const auto known = likely.find(normal_form(probe));
        if (known == likely.end()) return false;
        states.push_back(files_.state(files_.number_of(path_of(probe, request))));
        if (states.back().digest != known->second) return false;
    }
    return digest_of_files(states) == stage.contents;
}

std::optional<std::string> SharedKeys::pack(std::size_t job, SharedEntry entry) const {
    if (entry.stage.files.empty() || !fits(job, entry.stage)) return std::nullopt;
    return pack_shared_entry(of(job).value(), std::move(entry));
}

std::optional<SharedEntry> SharedKeys::unpack(std::size_t job, std::string_view bytes) const {
    auto entry = unpack_shared_entry(of(job).value(), bytes, plan_.jobs[job].family->options);
    return entry && fits(job, entry->stage) ? std::move(entry) : std::nullopt;
}

}  // namespace shaderc_cook
