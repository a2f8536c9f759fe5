#include "shaderc_cook/reload.hpp"

#include <condition_variable>
#include <mutex>
#include <thread>

#include "runtime/bindings.hpp"
#include "runtime/diagnostics.hpp"
#include "runtime/document.hpp"
#include "runtime/name_parts.hpp"
#include "runtime/program_outline.hpp"

namespace shaderc_cook {
namespace reloading {

using Clock = std::chrono::steady_clock;

using Stamp = std::pair<std::filesystem::file_time_type, std::uintmax_t>;

struct Offer {
    StoredProgram stored;
    ProgramOutline outline;
};

struct Tracked {
    std::string file;

    // Guarded by the watcher's mutex.
    ProgramOutline in_use;
    std::optional<Offer> offer{};

    // For the watcher's thread alone.
    ProgramOutline last_seen;
    std::vector<std::string> files{};  ///< In a folder, all that the program was loaded from.
    std::vector<Stamp> stamps{};
    std::optional<Clock::time_point> read_again_at{};
    std::string last_problem{};
};

}  // namespace reloading

namespace {

using reloading::Clock;
using reloading::Offer;
using reloading::Stamp;
using reloading::Tracked;

/// A second write within one tick of a file system's clock leaves the same stamp, and FAT's tick is two seconds. So
/// what has changed is read once more after this time.
constexpr std::chrono::milliseconds coarsest_tick{2100};

std::vector<std::string> files_behind(const StoredProgram& stored) {
    std::vector<std::string> files{stored.file};
    for (std::size_t i = 0; i < stored.stages.size() && i < stored.program.modules.size(); ++i) {
        const ProgramModule& module = stored.program.modules[i];
        files.push_back(stored.stages[i].file);
        for (const std::string& infix : possible_infixes(module.entry_point, module.stage))
            files.push_back(concat(stored.stages[i].file, infix, sidecar_suffix));
    }
    return files;
}

/// So that the engine does not keep one whole pack alive for each reload.
void give_own_code(StoredProgram& stored) {
    for (StoredStage& stage : stored.stages) {
        const auto code = std::make_shared<const std::vector<std::uint32_t>>(stage.code.begin(), stage.code.end());
        stage.code = *code;
        stage.storage = code;
    }
}

/// One look at the disk, for all programs. The pack is opened only if it is needed, and closed at the end.
class Round {
public:
    explicit Round(const std::filesystem::path& root) : root_(root) {
        std::error_code error;
        is_folder_ = std::filesystem::is_directory(root, error);
    }

    std::vector<Stamp> stamps_for(const Tracked& tracked) {
        if (!is_folder_) return {stamp_of("")};
        std::vector<Stamp> stamps;
        stamps.reserve(tracked.files.size());
        for (const std::string& file : tracked.files) stamps.push_back(stamp_of(file));
        return stamps;
    }

    Loaded<StoredProgram> load(const std::string& file) {
        if (!store_) store_ = Store::open(root_);
        return *store_ ? (*store_)->program(file) : store_->error();
    }

private:
    Stamp stamp_of(const std::string& file) {
        const auto [known, is_new] = stamps_.try_emplace(file);
        if (!is_new) return known->second;
        const std::filesystem::path path = file.empty() ? root_ : root_ / path_from_text(file);
        std::error_code error;
        const auto time = std::filesystem::last_write_time(path, error);
        return known->second = {time, error ? 0 : std::filesystem::file_size(path, error)};
    }

    const std::filesystem::path& root_;
    bool is_folder_ = false;
    std::map<std::string, Stamp> stamps_;
    std::optional<Loaded<Store>> store_;
};

}  // namespace

class Reloader::Watcher {
public:
    Watcher(std::filesystem::path root, std::chrono::milliseconds interval)
        : root_(std::move(root)), interval_(interval), thread_([this] { run(); }) {}
    Watcher(const Watcher&) = delete;
    Watcher& operator=(const Watcher&) = delete;

    ~Watcher() {
        {
            const std::lock_guard lock(mutex_);
            must_stop_ = true;
        }
        wake_.notify_one();
        thread_.join();
    }

    void track(const StoredProgram& stored) {
        const ProgramOutline outline(stored);
        auto fresh = std::make_shared<Tracked>(Tracked{stored.file, outline, {}, outline, files_behind(stored)});
        const std::lock_guard lock(mutex_);
        if (const auto [known, is_new] = tracked_.try_emplace(stored.file, std::move(fresh)); !is_new)
            known->second->in_use = outline;
    }

    void forget(const std::string& file) {
        const std::lock_guard lock(mutex_);
        tracked_.erase(file);
        offered_.erase(file);
    }

    ReloadNews poll() {
        const std::lock_guard lock(mutex_);
        ReloadNews news{{}, std::exchange(problems_, {})};
        for (const std::string& file : std::exchange(offered_, {})) {
            Tracked& tracked = *tracked_.at(file);
            Offer offer = std::exchange(tracked.offer, std::nullopt).value();
            if (!offer.outline.is_same_as(tracked.in_use))
                news.reloads.push_back(reload_between(tracked.in_use, offer.outline, std::move(offer.stored)));
        }
        return news;
    }

private:
    void run() {
        for (std::unique_lock lock(mutex_); !must_stop_;) {
            std::vector<std::shared_ptr<Tracked>> all;
            all.reserve(tracked_.size());
            for (const auto& entry : tracked_) all.push_back(entry.second);
            lock.unlock();
            const Clock::time_point start = Clock::now();
            look_at(all);
            // However many programs there are, looking takes no more than a fifth of a core.
            const auto pause = std::max<Clock::duration>(
                interval_, std::min<Clock::duration>(4 * (Clock::now() - start), std::chrono::seconds(1)));
            lock.lock();
            wake_.wait_for(lock, pause, [&] { return must_stop_; });
        }
    }

    void look_at(const std::vector<std::shared_ptr<Tracked>>& all) {
        Round round(root_);
        std::vector<std::pair<Tracked*, Offer>> offers;
        std::vector<Diagnostic> problems;
        for (const auto& tracked : all) {
            if (!is_worth_loading(*tracked, round)) continue;
            auto stored = round.load(tracked->file);
            // Files that do not belong together are a cook at work, or one whose link failed and which has said so.
            const std::string problem =
                stored || stored.error().fault == LoadFault::other_module ? "" : to_string(stored.error().diagnostic);
            if (std::exchange(tracked->last_problem, problem) != problem && !problem.empty())
                add_unique(problems, stored.error().diagnostic);
            if (!stored) continue;
            tracked->files = files_behind(*stored);
            const ProgramOutline outline(*stored);
            if (std::exchange(tracked->last_seen, outline).is_same_as(outline)) continue;
            give_own_code(*stored);
            offers.emplace_back(tracked.get(), Offer{std::move(*stored), outline});
        }
        const std::lock_guard lock(mutex_);
        move_to_end(problems_, std::move(problems));
        for (auto& [tracked, offer] : offers) {
            const auto current = tracked_.find(tracked->file);
            if (current == tracked_.end() || current->second.get() != tracked) continue;
            tracked->offer = std::move(offer);
            offered_.insert(tracked->file);
        }
    }

    /// The stamps are taken before the files are read, so a write in between shows in the next round.
    static bool is_worth_loading(Tracked& tracked, Round& round) {
        std::vector<Stamp> stamps = round.stamps_for(tracked);
        if (stamps != tracked.stamps) {
            tracked.stamps = std::move(stamps);
            tracked.read_again_at = Clock::now() + coarsest_tick;
            return true;
        }
        if (!tracked.read_again_at || Clock::now() < *tracked.read_again_at) return false;
        tracked.read_again_at.reset();
        return true;
    }

    const std::filesystem::path root_;
    const std::chrono::milliseconds interval_;
    std::mutex mutex_;  ///< Guards the rest. It is never held while a file is read.
    std::condition_variable wake_;
    bool must_stop_ = false;
    std::map<std::string, std::shared_ptr<Tracked>> tracked_;
    std::set<std::string> offered_;
    std::vector<Diagnostic> problems_;
    std::thread thread_;
};

Reloader::Reloader(std::filesystem::path pack_or_folder, std::chrono::milliseconds interval)
    : watcher_(std::make_unique<Watcher>(std::move(pack_or_folder), interval)) {}

Reloader::~Reloader() = default;

void Reloader::track(const StoredProgram& in_use) { watcher_->track(in_use); }

void Reloader::forget(const std::string& file) { watcher_->forget(file); }

ReloadNews Reloader::poll() { return watcher_->poll(); }

}  // namespace shaderc_cook
