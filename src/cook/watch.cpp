#include "cook/watch.hpp"

#include <set>
#include <unordered_set>

#include "platform/file_events.hpp"
#include "platform/paths.hpp"

namespace shaderc_cook {
namespace {

using namespace std::chrono_literals;

/// The paths at which a change can alter the next cook.
class Interests {
public:
    Interests(const CookRequest& request, const CookResult& result)
        : source_folders_(result.dependencies.folders.begin(), result.dependencies.folders.end()),
          has_manifest_(request.inputs.size() == 1 && is_manifest_path(request.inputs[0])) {
        for (const std::string& path : request.inputs) add(path);
        for (const std::string& path : result.dependencies.files) add(path);
        for (const std::string& path : result.dependencies.missing_files) add(path);
        for (const std::string& folder : source_folders_) {
            add(folder);
            folders_.insert(folder);
        }
        for (const Outcome& outcome : result.generated) ignored_.insert(outcome.output);
        ignored_.insert({request.report, request.depfile, request.stamp});
    }

    /// After a refused cook nothing is known of the sources, so the old interests stay and any change is worth a try.
    void keep_watching(const Interests& earlier) {
        paths_.insert(earlier.paths_.begin(), earlier.paths_.end());
        folders_.insert(earlier.folders_.begin(), earlier.folders_.end());
        source_folders_ = folders_;
    }

    [[nodiscard]] const std::set<std::string>& folders() const { return folders_; }

    [[nodiscard]] bool is_known(const std::string& path) const { return paths_.contains(path); }

    [[nodiscard]] bool includes(const FileEvent& event) const {
        if (event.path.empty() || paths_.contains(event.path)) return true;
        const std::string_view name = file_name_of(event.path);
        if (name.starts_with('.') || ignored_.contains(event.path) ||
            !source_folders_.contains(std::string(folder_of(event.path)))) {
            return false;
        }
        // A manifest's rule can make a stage of any file, except an output.
        const bool may_be_stage =
            has_manifest_ && !name.ends_with(".spv") && !name.ends_with(".json") && !name.ends_with('~');
        return event.is_folder || stage_of_file(name) || may_be_stage || is_link(event.path);
    }

private:
    /// Renaming any folder above a path, or retargeting any link on the way, changes what the path means.
    void add(std::string path) {
        for (; path != "/" && paths_.insert(path).second; path = std::string(folder_of(path))) {
            folders_.emplace(folder_of(path));
            if (!is_link(path)) continue;
            add(link_target(path));
        }
    }

    std::unordered_set<std::string> paths_;
    std::set<std::string> folders_;
    std::set<std::string> source_folders_;
    std::set<std::string> ignored_;
    bool has_manifest_;
};

/// Returns at once after a finished save. A file that has only been created, emptied or removed is probably in the
/// middle of one, so then it waits for the save to finish, or for a moment of quiet.
void wait_for_change(FileEvents& events, const Interests& interests) {
    std::set<std::string> unfinished;
    std::optional<std::chrono::steady_clock::time_point> deadline;
    while (!deadline || (!unfinished.empty() && std::chrono::steady_clock::now() < *deadline)) {
        for (const FileEvent& event : events.wait(deadline ? std::optional(10ms) : std::nullopt)) {
            if (!interests.includes(event)) continue;
            if (!deadline) deadline = std::chrono::steady_clock::now() + 100ms;
            if (event.is_complete) {
                unfinished.erase(event.path);
            } else if (interests.is_known(event.path) || stage_of_file(event.path)) {
                unfinished.insert(event.path);
            }
        }
    }
}

std::set<std::string> versions_of(const CookResult& result) {
    std::set<std::string> versions;
    SourceCache sources;
    for (const Outcome& stage : result.stages) versions.insert(version_of(sources.load(stage.source)->text));
    versions.erase("");
    return versions;
}

/// Whether a cook that no event asked for found anything that the one before it had not.
bool has_news(const CookResult& result, const CookResult& before) {
    const auto is_same = [](const Outcome& now, const Outcome& then) {
        return now.status == Status::skipped ? then.status != Status::failed
                                             : now.status == Status::failed && now.diagnostics == then.diagnostics;
    };
    return result.diagnostics != before.diagnostics || !result.removed.empty() ||
           !std::equal(result.stages.begin(), result.stages.end(), before.stages.begin(), before.stages.end(), is_same);
}

}  // namespace

MaybeError watch(CookRequest request, const Progress& progress, const std::function<bool(const CookResult&)>& on_cook) {
    auto events = FileEvents::open();
    if (!events) return events.error();
    WorkerPool workers(request.workers, request.limits);
    CookResult result = cook(request, workers, progress);
    request.force = false;
    workers.warm_up(versions_of(result));
    Interests interests(request, result);
    for (bool is_worth_telling = true;;) {
        const auto has_new_folders = events->watch(interests.folders());
        if (!has_new_folders) return has_new_folders.error();
        if (is_worth_telling && !on_cook(result)) return std::nullopt;
        // A change in a folder that was not watched yet raised no event, so only another cook can find it.
        if (!*has_new_folders) wait_for_change(*events, interests);
        CookResult next = cook(request, workers, progress);
        is_worth_telling = !*has_new_folders || has_news(next, result);
        result = std::move(next);
        Interests updated(request, result);
        if (result.is_refused) updated.keep_watching(interests);
        interests = std::move(updated);
    }
}

}  // namespace shaderc_cook
