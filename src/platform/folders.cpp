#include "platform/folders.hpp"

#include <array>
#include <cerrno>
#include <cstdio>
#include <future>
#include <memory>

#include <dirent.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "platform/paths.hpp"

namespace shaderc_cook {
namespace {

constexpr std::array<const char*, LockedFolder::max_files_at_once> temporary_names{".shaderc-cook-0.tmp",
                                                                                   ".shaderc-cook-1.tmp"};

struct FolderCloser {
    void operator()(DIR* folder) const { ::closedir(folder); }
};

Descriptor open_folder(const std::string& path) {
    return Descriptor(::open(path.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
}

bool write_temporary(int folder, const char* name, std::string_view bytes) {
    const auto create = [&] {
        return Descriptor(::openat(folder, name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666));
    };
    Descriptor file = create();
    if (!file && errno == EEXIST && ::unlinkat(folder, name, 0) == 0) file = create();
    return file && file.write_all(bytes) && file.close();
}

std::function<void(const std::string&)>& lock_wait_listener() {
    static std::function<void(const std::string&)> listener = [](const std::string& /*folder*/) {};
    return listener;
}

Result<void> take_lock(const Descriptor& folder, const std::string& path) {
    if (::flock(folder.number(), LOCK_EX | LOCK_NB) == 0) return {};
    // flock has no time-out, so another thread waits in it. If there is no thread to be had, `get` does.
    auto locking = std::async([&]() -> Result<void> {
        while (::flock(folder.number(), LOCK_EX) != 0) {
            if (errno != EINTR) return system_error(path, "lock the folder");
        }
        return {};
    });
    if (locking.wait_for(std::chrono::seconds(1)) == std::future_status::timeout) lock_wait_listener()(path);
    return locking.get();
}

}  // namespace

void on_long_wait_for_lock(std::function<void(const std::string&)> notify) { lock_wait_listener() = std::move(notify); }

Result<std::vector<FolderEntry>> list_folder(const std::string& path) {
    const std::unique_ptr<DIR, FolderCloser> folder(::opendir(path.c_str()));
    if (!folder) return system_error(path, "list the folder");
    std::vector<FolderEntry> entries;
    for (;;) {
        errno = 0;
        const dirent* entry = ::readdir(folder.get());  // NOLINT(concurrency-mt-unsafe): the stream is not shared
        if (entry == nullptr) break;
        const std::string_view name = static_cast<const char*>(entry->d_name);
        if (name == "." || name == "..") continue;
        if (entry->d_type == DT_REG || entry->d_type == DT_DIR) {
            entries.push_back({std::string(name), entry->d_type == DT_REG ? FileKind::regular : FileKind::folder});
        } else {
            const std::string inner = join_path(path, name);
            entries.push_back({std::string(name), stamp_of(inner).kind, is_link(inner)});
        }
    }
    if (errno != 0) return system_error(path, "list the folder");
    return entries;
}

Result<void> make_folders(const std::string& path) {
    const auto make = [&] { return ::mkdir(path.c_str(), 0777) == 0 || errno == EEXIST; };
    if (make()) return {};
    if (errno == ENOENT && path != "/") {
        if (auto made = make_folders(std::string(folder_of(path))); !made) return made;
        if (make()) return {};
    }
    return system_error(path, "create the folder");
}

bool remove_empty_folder(const std::string& path) { return ::rmdir(path.c_str()) == 0; }

Result<LockedFolder> LockedFolder::open(const std::string& path) {
    Descriptor folder = open_folder(path);
    if (!folder && errno == ENOENT) {
        if (auto made = make_folders(path); !made) return made.error();
        folder = open_folder(path);
    }
    if (!folder) return system_error(path, "write in the folder");
    if (auto locked = take_lock(folder, path); !locked) return locked.error();
    return LockedFolder(path, std::move(folder));
}

Result<void> LockedFolder::replace(std::span<const NewFile> files) const {
    const auto give_up = [&](const NewFile& file) {
        Diagnostic error = system_error(join_path(path_, file.name), "write");
        remove_temporaries();
        return error;
    };
    const int folder = folder_.number();
    for (std::size_t i = files.size(); i-- > 0;) {
        if (!write_temporary(folder, temporary_names.at(i), files[i].bytes)) return give_up(files[i]);
    }
    for (std::size_t i = 0; i < files.size(); ++i) {
        const std::string name(files[i].name);
        if (::renameat(folder, temporary_names.at(i), folder, name.c_str()) != 0) return give_up(files[i]);
    }
    return {};
}

void LockedFolder::remove_temporaries() const {
    for (const char* name : temporary_names) ::unlinkat(folder_.number(), name, 0);
}

void sweep_temporaries(const std::string& folder) {
    for (const char* name : temporary_names) {
        if (stamp_of(join_path(folder, name)).kind == FileKind::missing) continue;
        if (const auto locked = LockedFolder::open(folder)) locked->remove_temporaries();
    }
}

Result<void> update_file(const std::string& path, std::string_view bytes) {
    if (is_stream(path)) return append_to_file(path, bytes);
    const std::string target = final_target(path);
    const std::string folder(folder_of(target));
    if (const auto old = read_file(target, bytes.size()); old && old->bytes == bytes) {
        sweep_temporaries(folder);
        return {};
    }
    const auto locked = LockedFolder::open(folder);
    if (!locked) return locked.error();
    return locked->replace(std::array{NewFile{file_name_of(target), bytes}});
}

}  // namespace shaderc_cook
