#include "platform/folders.hpp"

#include <array>

#include "platform/file_call.hpp"
#include "platform/paths.hpp"

namespace shaderc_cook {
namespace {

constexpr std::array<const char*, LockedFolder::max_files_at_once> temporary_names{".shaderc-cook-0.tmp",
                                                                                   ".shaderc-cook-1.tmp"};

SystemResult<void> write_temporary(const std::string& path, std::string_view bytes) {
    const auto written = write_with(UV_FS_O_EXCL, path, bytes);
    if (written || written.error().code != UV_EEXIST || !remove_file(path)) return written;
    return write_with(UV_FS_O_EXCL, path, bytes);
}

std::function<void(const std::string&)>& lock_wait_listener() {
    static std::function<void(const std::string&)> listener = [](const std::string& /*folder*/) {};
    return listener;
}

}  // namespace

void on_long_wait_for_lock(std::function<void(const std::string&)> notify) { lock_wait_listener() = std::move(notify); }

Result<std::vector<FolderEntry>> list_folder(const std::string& path) {
    FileCall listing(uv_fs_scandir, native_path(path).c_str(), 0);
    if (listing.status() < 0) return SystemError{listing.status()}.while_trying("list the folder", path);
    std::vector<FolderEntry> entries;
    entries.reserve(static_cast<std::size_t>(listing.status()));
    for (uv_dirent_t entry; uv_fs_scandir_next(&listing.request(), &entry) == 0;) {
        if (entry.type == UV_DIRENT_FILE || entry.type == UV_DIRENT_DIR) {
            entries.push_back({entry.name, entry.type == UV_DIRENT_FILE ? FileKind::regular : FileKind::folder});
        } else {
            const Look look = look_at(join_path(path, entry.name));
            entries.push_back({entry.name, look.stamp.kind, look.is_link});
        }
    }
    return entries;
}

Result<void> make_folders(const std::string& path) {
    const auto make = [&] { return FileCall(uv_fs_mkdir, native_path(path).c_str(), 0777).status(); };
    int status = make();
    if (status == UV_ENOENT && !is_root(path)) {
        if (auto made = make_folders(std::string(folder_of(path))); !made) return made;
        status = make();
    }
    if (status == 0 || status == UV_EEXIST) return {};
    return SystemError{status}.while_trying("create the folder", path);
}

bool remove_empty_folder(const std::string& path) {
    return FileCall(uv_fs_rmdir, native_path(path).c_str()).status() == 0;
}

Result<LockedFolder> LockedFolder::open(const std::string& path) {
    const auto on_long_wait = [&] { lock_wait_listener()(path); };
    auto lock = lock_folder(path, on_long_wait);
    if (!lock && lock.error().code == UV_ENOENT) {
        if (const auto made = make_folders(path); !made) return made.error();
        lock = lock_folder(path, on_long_wait);
    }
    if (!lock) return lock.error().while_trying("write in the folder", path);
    return LockedFolder(path, std::move(*lock));
}

Result<void> LockedFolder::replace(std::span<const NewFile> files) const {
    const auto temporary = [&](std::size_t i) { return join_path(path_, temporary_names.at(i)); };
    Result<void> outcome;
    for (std::size_t i = files.size(); outcome && i-- > 0;) {
        if (const auto written = write_temporary(temporary(i), files[i].bytes); !written)
            outcome = written.error().while_trying("write", join_path(path_, files[i].name));
    }
    for (std::size_t i = 1; outcome && i < files.size(); ++i) {  // So that a held sidecar keeps its module too.
        const std::string path = join_path(path_, files[i].name);
        if (const auto free = patiently([&] { return check_replaceable(path); }); !free)
            outcome = free.error().while_trying("write", path);
    }
    for (std::size_t i = 0; outcome && i < files.size(); ++i)
        outcome = rename_file(temporary(i), join_path(path_, files[i].name));
    if (!outcome) remove_temporaries();
    return outcome;
}

void LockedFolder::remove_temporaries() const {
    for (const char* name : temporary_names) std::ignore = remove_file(join_path(path_, name));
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
