#include "cook/watch.hpp"

#include <set>
#include <unordered_set>

#include "cook/told_outputs.hpp"
#include "platform/file_events.hpp"
#include "platform/folder_tree.hpp"
#include "platform/paths.hpp"
#include "workers/disk_sources.hpp"

namespace shaderc_cook {
namespace {

using namespace std::chrono_literals;

enum class Relevance : std::uint8_t {
    none,
    possible,  ///< Worth a cook, which is reported only if it finds something. A log beside the sources must not loop.
    certain,
};

/// The paths at which a change can alter the next cook.
class Interests {
public:
    Interests(const CookRequest& request, const CookResult& result)
        : seeks_modules_(result.dependencies.seeks_modules || result.is_refused) {
        for (const std::string& path : request.inputs) add(path);
        for (const std::string& path : result.dependencies.files) add(path);
        for (const std::string& path : result.dependencies.missing_files) add(path);
        for (const std::string& folder : result.dependencies.folders) add_source_folder(folder);
        if (!result.is_refused) return;
        for (const Diagnostic& error : result.diagnostics) {
            if (is_absolute(error.file)) add(error.file);
        }
        // There is no plan to say where the sources are, and a new or deleted one may be what mends it.
        for (const std::string& root : source_roots(request)) {
            add(root);
            const auto tree = walk_folder(root, [](std::string_view /*name*/) { return false; });
            for (const std::string& folder : tree ? tree->folders : std::vector<std::string>{})
                add_source_folder(folder);
        }
    }

    [[nodiscard]] const std::set<std::string>& folders() const { return folders_; }

    [[nodiscard]] const std::set<std::string>& source_folders() const { return source_folders_; }

    [[nodiscard]] Relevance relevance_of(const FileEvent& event) const {
        if (event.path.empty()) return Relevance::possible;
        const Relevance of_an_input = event.is_folder || event.is_doubtful ? Relevance::possible : Relevance::certain;
        if (paths_.contains(folded_case(event.path))) return of_an_input;
        const std::string_view name = file_name_of(event.path);
        if (name.starts_with('.') || !source_folders_.contains(std::string(folder_of(event.path))))
            return Relevance::none;
        if (stage_of_file(name)) return of_an_input;
        // A new file may be a folder, a link to one, or something that a manifest's rule makes a stage of.
        return (event.is_new && can_be_source(name)) || (seeks_modules_ && is_foreign(name)) ? Relevance::possible
                                                                                             : Relevance::none;
    }

private:
    void add_source_folder(const std::string& folder) {
        add(folder);
        folders_.insert(folder);
        source_folders_.insert(folder);
    }

    /// Renaming any folder above a path, or retargeting any link on the way, changes what the path means.
    void add(const std::string& path) {
        for_each_step_to(path, [&](const std::string& step) {
            paths_.insert(folded_case(step));
            folders_.emplace(folder_of(step));
            return steps_.insert(step).second;
        });
    }

    bool seeks_modules_;
    std::unordered_set<std::string> steps_;
    std::unordered_set<std::string> paths_;  ///< Those steps in folded case, since an event has the disk's spelling.
    std::set<std::string> folders_;
    std::set<std::string> source_folders_;
};

/// Returns at once after a finished save. A file that has only been created, emptied or removed is probably in the
/// middle of one, so then it waits for the save to finish, or for a moment of quiet.
Relevance wait_for_change(FileEvents& events, const Interests& interests) {
    Relevance strongest = Relevance::none;
    std::set<std::string> unfinished;
    std::chrono::steady_clock::time_point deadline;
    const auto is_urgent = [&] { return strongest == Relevance::certain && unfinished.empty(); };
    while (strongest == Relevance::none || (!is_urgent() && std::chrono::steady_clock::now() < deadline)) {
        for (const FileEvent& event : events.wait(strongest == Relevance::none ? std::nullopt : std::optional(10ms))) {
            const Relevance relevance = interests.relevance_of(event);
            if (relevance > strongest) deadline = std::chrono::steady_clock::now() + 100ms;
            strongest = std::max(strongest, relevance);
            if (relevance != Relevance::certain) continue;
            if (event.is_complete) {
                unfinished.erase(event.path);
            } else {
                unfinished.insert(event.path);
            }
        }
    }
    return strongest;
}

std::set<std::string> versions_of(const CookResult& result) {
    std::set<std::string> versions;
    DiskSources sources;
    for (const Outcome& stage : result.stages) versions.insert(version_of(sources.load(stage.source).source->text));
    versions.erase("");
    return versions;
}

/// Whether a cook found anything that the one before it had not.
bool has_news(const CookResult& result, const CookResult& before) {
    const auto is_same = [](const Outcome& now, const Outcome& then) {
        return now.status == Status::skipped ? then.status != Status::failed
                                             : now.status == Status::failed && now.diagnostics == then.diagnostics;
    };
    const auto has_changes = [](const std::vector<Outcome>& outcomes) {
        return std::ranges::any_of(outcomes, std::mem_fn(&Outcome::has_changes));
    };
    return has_changes(result.stages) || has_changes(result.programs) || result.is_refused != before.is_refused ||
           (!result.diagnostics.empty() && result.diagnostics != before.diagnostics) ||
           count_of(result.programs, Status::cooked) != 0 || !result.removed.empty() ||
           !std::equal(result.stages.begin(), result.stages.end(), before.stages.begin(), before.stages.end(), is_same);
}

}  // namespace

Result<void> watch(CookRequest request, const Progress& progress,
                   const std::function<bool(const CookResult&)>& on_cook) {
    auto events = FileEvents::open();
    if (!events) return events.error();
    Equipment equipment{{request.workers, request.limits}, true};
    ToldOutputs told;
    CookResult result = told.since_last(cook(request, equipment, progress));
    request.force = false;
    // A warm compiler is done with a few before a server has answered.
    if (!request.remote.may_write) request.remote.least_stages = 32;
    equipment.workers.warm_up(versions_of(result));
    Interests interests(request, result);
    for (bool is_worth_telling = true;;) {
        const auto has_new_folders =
            events->watch(interests.folders(), interests.source_folders(), result.dependencies.files);
        if (!has_new_folders) return has_new_folders.error();
        if (is_worth_telling && !on_cook(result)) return {};
        // A change in a folder that was not watched yet raised no event, so only another cook can find it.
        const Relevance change = *has_new_folders ? Relevance::possible : wait_for_change(*events, interests);
        CookResult next = told.since_last(cook(request, equipment, progress));
        is_worth_telling = change == Relevance::certain || has_news(next, result);
        result = std::move(next);
        interests = Interests(request, result);
    }
}

}  // namespace shaderc_cook
