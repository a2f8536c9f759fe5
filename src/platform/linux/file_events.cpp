// inotify itself, since libuv hides two things that it says: that a save is complete, and that events were lost.
#include "platform/file_events.hpp"

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>
#include <map>

#include <poll.h>
#include <sys/inotify.h>
#include <sys/stat.h>
#include <unistd.h>

#include "platform/descriptor.hpp"
#include "platform/paths.hpp"

namespace shaderc_cook {

struct FileEvents::Watches {
    Descriptor queue;
    std::multimap<int, std::string> folders{};  ///< By watch. Links give one watch several paths.
};

Result<FileEvents> FileEvents::open() {
    Descriptor queue(::inotify_init1(IN_CLOEXEC | IN_NONBLOCK));
    if (!queue) return SystemError{-errno}.while_trying("watch files", "");
    return FileEvents(std::make_shared<Watches>(Watches{std::move(queue)}));
}

Result<bool> FileEvents::watch(const std::set<std::string>& folders, const std::set<std::string>& /*whole_trees*/,
                               const std::vector<std::string>& files) {
    constexpr std::uint32_t changes =
        IN_CLOSE_WRITE | IN_MODIFY | IN_ATTRIB | IN_CREATE | IN_DELETE | IN_MOVE | IN_DELETE_SELF | IN_MOVE_SELF;
    std::vector<std::string> paths(folders.begin(), folders.end());
    std::copy_if(files.begin(), files.end(), std::back_inserter(paths), [](const std::string& file) {
        struct stat status{};
        return ::stat(file.c_str(), &status) == 0 && status.st_nlink > 1;
    });
    std::multimap<int, std::string> watched;
    bool is_any_new = false;
    for (const std::string& folder : paths) {
        const int watch = ::inotify_add_watch(watches_->queue.number(), folder.c_str(), changes);
        if (watch < 0 && errno == ENOSPC) {
            return Diagnostic{folder, 0, "cannot watch another folder: raise fs.inotify.max_user_watches"};
        }
        if (watch < 0) continue;  // It has just gone or is closed to us; its parent's events cover both.
        is_any_new = is_any_new || !watches_->folders.contains(watch);
        watched.emplace(watch, folder);
    }
    for (const auto& [watch, folder] : watches_->folders) {
        if (!watched.contains(watch)) ::inotify_rm_watch(watches_->queue.number(), watch);
    }
    watches_->folders = std::move(watched);
    return is_any_new;
}

std::vector<FileEvent> FileEvents::wait(std::optional<std::chrono::milliseconds> timeout) {
    pollfd queue{watches_->queue.number(), POLLIN, 0};
    const auto milliseconds = timeout.value_or(std::chrono::milliseconds{}).count();
    const timespec limit{milliseconds / 1000, milliseconds % 1000 * 1'000'000};
    ::ppoll(&queue, 1, timeout ? &limit : nullptr, nullptr);
    std::vector<FileEvent> events;
    std::array<char, 16384> buffer{};
    for (ssize_t size = 0; (size = ::read(watches_->queue.number(), buffer.data(), buffer.size())) > 0;) {
        for (const char* at = buffer.data(); at < buffer.data() + size;) {
            inotify_event event{};
            std::memcpy(&event, at, sizeof event);
            const char* name = event.len == 0 ? "" : at + sizeof event;
            at += sizeof event + event.len;
            if ((event.mask & IN_Q_OVERFLOW) != 0) events.emplace_back();
            const auto [first, last] = watches_->folders.equal_range(event.wd);
            for (auto folder = first; folder != last; ++folder) {
                events.push_back({join_path(folder->second, name), event.len == 0 || (event.mask & IN_ISDIR) != 0,
                                  (event.mask & (IN_CREATE | IN_MOVED_TO)) != 0,
                                  (event.mask & (IN_CLOSE_WRITE | IN_MOVED_TO)) != 0});
            }
        }
    }
    return events;
}

}  // namespace shaderc_cook
