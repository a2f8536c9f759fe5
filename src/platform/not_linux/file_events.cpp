#include "platform/file_events.hpp"

#include <map>

#include "platform/event_loop.hpp"
#include "platform/files.hpp"
#include "platform/paths.hpp"
#include "platform/system.hpp"

namespace shaderc_cook {

struct Notice {
    std::string path;  ///< Empty if notices were lost.
    bool is_rename;    ///< Or else a change.
};

struct FolderWatch {
    FolderWatch(std::string watched, FileId its_id, std::vector<Notice>& all)
        : folder(std::move(watched)), id(its_id), notices(all) {
        uv_fs_event_init(event_loop(), &handle);
        handle.data = this;
    }
    FolderWatch(const FolderWatch&) = delete;
    FolderWatch& operator=(const FolderWatch&) = delete;
    ~FolderWatch() { close_handle(as_handle(handle)); }

    bool start(bool with_subfolders) {
        is_tree = with_subfolders;
        const auto on_notice = [](uv_fs_event_t* from, const char* name, int kinds, int status) {
            auto& watch = *static_cast<FolderWatch*>(from->data);
            const bool is_known = status == 0 && name != nullptr;
            watch.notices.push_back({is_known ? absolute_path(name, watch.folder) : "", (kinds & UV_RENAME) != 0});
            // The watch of a folder that has gone would report for ever, and on Windows keep its name taken.
            if (status != 0 || stamp_of(watch.folder).id != watch.id) watch.is_broken = true;
        };
        return uv_fs_event_start(&handle, on_notice, native_path(folder).c_str(),
                                 is_tree ? UV_FS_EVENT_RECURSIVE : 0) == 0;
    }

    uv_fs_event_t handle{};
    std::string folder;
    FileId id;
    std::vector<Notice>& notices;
    bool is_tree = false;
    bool is_broken = false;
};

struct FileEvents::Watches {
    struct Sighting {
        FileStamp stamp;
        bool is_settled;
    };

    std::vector<Notice> notices;
    std::map<std::string, FolderWatch> by_folder;
    std::map<std::string, Sighting> sightings;
    std::set<std::string> wanted;  ///< In folded case.

    /// Windows reports a read as a change, and a cook reads. So a change has to show in the file's stamp.
    std::optional<FileEvent> event_for(const Notice& notice) {
        if (notice.path.empty()) return FileEvent{};
        if (!wanted.contains(folded_case(folder_of(notice.path)))) return std::nullopt;
        const FileStamp stamp = stamp_of(notice.path);
        const bool is_folder = stamp.kind == FileKind::folder;
        FileEvent event{notice.path, is_folder, notice.is_rename && stamp.kind != FileKind::missing, stamp.size != 0};
        if (notice.is_rename) return event;
        if (is_folder) return std::nullopt;
        const Sighting now{stamp, is_settled(stamp, file_clock_now())};
        const auto [known, is_new] = sightings.try_emplace(notice.path, now);
        const Sighting before = std::exchange(known->second, now);
        if (!is_new && before.stamp == stamp && before.is_settled) return std::nullopt;
        event.is_doubtful = is_new ? now.is_settled : before.stamp == stamp;
        return event;
    }
};

Result<FileEvents> FileEvents::open() {
    if (event_loop() == nullptr) return SystemError{UV_EMFILE}.while_trying("watch files", "");
    return FileEvents(std::make_shared<Watches>());
}

Result<bool> FileEvents::watch(const std::set<std::string>& folders, const std::set<std::string>& whole_trees,
                               const std::vector<std::string>& /*files*/) {
    // Windows lets nobody rename or remove what lies above a watched folder, so a tree is watched from its top alone.
    const auto is_covered = [&](const std::string& folder) {
        return !is_root(folder) && whole_trees.contains(std::string(folder_of(folder))) &&
               whole_trees.contains(folder) && !is_link(folder);
    };
    std::erase_if(watches_->by_folder, [&](const auto& entry) {
        return !folders.contains(entry.first) || is_covered(entry.first) ||
               entry.second.is_tree != whole_trees.contains(entry.first) || entry.second.is_broken ||
               stamp_of(entry.first).id != entry.second.id;
    });
    bool is_any_new = false;
    const std::set<std::string> wanted_before = std::exchange(watches_->wanted, {});
    for (const std::string& folder : folders) {
        const std::string& folded = *watches_->wanted.insert(folded_case(folder)).first;
        if (is_covered(folder)) {
            is_any_new = is_any_new || !wanted_before.contains(folded);
            continue;
        }
        if (watches_->by_folder.contains(folder)) continue;
        const FileStamp stamp = stamp_of(folder);
        if (stamp.kind != FileKind::folder) continue;  // Its parent's events will tell when it comes.
        const auto watch = watches_->by_folder.try_emplace(folder, folder, stamp.id, watches_->notices).first;
        if (watch->second.start(whole_trees.contains(folder))) {
            is_any_new = true;
        } else {
            watches_->by_folder.erase(watch);
        }
    }
    return is_any_new;
}

std::vector<FileEvent> FileEvents::wait(std::optional<std::chrono::milliseconds> timeout) {
    if (watches_->notices.empty()) run_event_loop(timeout);
    std::vector<FileEvent> events;
    const auto is_broken = [](const auto& entry) { return entry.second.is_broken; };
    if (std::erase_if(watches_->by_folder, is_broken) != 0) events.emplace_back();
    for (const Notice& notice : std::exchange(watches_->notices, {})) {
        if (auto event = watches_->event_for(notice)) events.push_back(std::move(*event));
    }
    return events;
}

}  // namespace shaderc_cook
