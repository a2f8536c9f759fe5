#include "platform/files.hpp"

#include <array>
#include <chrono>
#include <map>
#include <mutex>

#include "platform/file_call.hpp"
#include "runtime/strings.hpp"

namespace shaderc_cook {
namespace {

constexpr std::int64_t second = 1'000'000'000;

FileStamp stamp_from(const uv_stat_t& status) {
    const auto nanoseconds =
        [](const uv_timespec_t& time) {  // Wraps for dates past 2262, which still tells them apart.
            return static_cast<std::int64_t>(static_cast<std::uint64_t>(time.tv_sec) * second +
                                             static_cast<std::uint64_t>(time.tv_nsec));
        };
    const std::uint64_t type = status.st_mode & S_IFMT;
    const FileKind other = type == S_IFDIR ? FileKind::folder : FileKind::special;
    return {type == S_IFREG ? FileKind::regular : other,
            {status.st_dev, status.st_ino},
            status.st_size,
            nanoseconds(status.st_mtim),
            nanoseconds(status.st_ctim)};
}

Result<std::pair<Descriptor, FileStamp>> open_regular(const std::string& path) {
    Descriptor file;
    const auto opened = patiently([&]() -> SystemResult<void> {
        auto attempt = Descriptor::open(path, UV_FS_O_RDONLY | UV_FS_O_NONBLOCK | UV_FS_O_NOCTTY);
        if (!attempt) return attempt.error();
        file = std::move(*attempt);
        return {};
    });
    if (!opened) return opened.error().while_trying("read", path);
    FileCall status(uv_fs_fstat, file.number());
    if (status.status() < 0) return SystemError{status.status()}.while_trying("read", path);
    const FileStamp stamp = stamp_from(status.request().statbuf);
    if (stamp.kind != FileKind::regular) return Diagnostic{path, 0, "cannot read: not a regular file"};
    return std::pair(std::move(file), stamp);
}

Result<void> reported(const SystemResult<void>& outcome, std::string_view action, const std::string& path) {
    if (outcome) return {};
    return outcome.error().while_trying(action, path);
}

FileStamp stamp_after(FileCall& call) {
    const int status = call.status();
    if (status == 0) return stamp_from(call.request().statbuf);
    const bool is_absent = status == UV_ENOENT || status == UV_ENOTDIR || status == UV_ENAMETOOLONG;
    return {is_absent ? FileKind::missing : FileKind::inaccessible};
}

}  // namespace

FileStamp stamp_of(const std::string& path) {
    FileCall call(uv_fs_stat, native_path(path).c_str());
    return stamp_after(call);
}

Look look_at(const std::string& path) {
    FileCall call(uv_fs_lstat, native_path(path).c_str());
    const bool is_link = call.status() == 0 && (call.request().statbuf.st_mode & S_IFMT) == S_IFLNK;
    return {is_link ? stamp_of(path) : stamp_after(call), is_link};
}

std::int64_t file_clock_now() {
    return std::chrono::nanoseconds(std::chrono::system_clock::now().time_since_epoch()).count();
}

bool is_settled(const FileStamp& stamp, std::int64_t read_at) {
    // FAT and some network file systems count in whole seconds, or two; the rest tick with the kernel's timer.
    const bool coarse = stamp.modified % second == 0 && stamp.changed % (second / 100) == 0;
    const std::int64_t latest = stamp.modified > read_at ? stamp.changed : std::max(stamp.modified, stamp.changed);
    return latest < read_at - (coarse ? 3 * second : second / 20);
}

bool has_change_time(const std::string& path, const FileStamp& stamp) {
    static std::mutex asking;
    static std::map<std::uint64_t, bool> by_device;
    const std::lock_guard lock(asking);
    const auto [known, is_new] = by_device.try_emplace(stamp.id.device);
    if (is_new) known->second = file_system_keeps_change_times(path);
    return known->second;
}

Result<FileContents> read_file(const std::string& path, std::uint64_t max_bytes) {
    const auto opened = open_regular(path);
    if (!opened) return opened.error();
    const Descriptor& file = opened->first;
    FileContents contents{.stamp = opened->second};
    if (contents.stamp.size > max_bytes) {
        return Diagnostic{path, 0, concat("the file is larger than the limit of ", max_bytes >> 20, " MiB")};
    }
    contents.bytes.resize(contents.stamp.size);
    const auto filled = file.read_fully(contents.bytes);
    if (!filled) return filled.error().while_trying("read", path);
    contents.bytes.resize(*filled);
    return contents;
}

Result<FileStamp> read_in_pieces(const std::string& path, const std::function<bool(std::string_view)>& take) {
    const auto opened = open_regular(path);
    if (!opened) return opened.error();
    const auto& [file, stamp] = *opened;
    std::array<char, 65536> piece;
    for (std::uint64_t done = 0; done < stamp.size;) {
        const auto count =
            file.read_fully(std::span(piece).first(std::min<std::uint64_t>(piece.size(), stamp.size - done)));
        if (!count) return count.error().while_trying("read", path);
        if (*count == 0 || !take({piece.data(), *count})) break;
        done += *count;
    }
    return stamp;
}

bool is_stream(const std::string& path) { return is_name_of_stream(path) || stamp_of(path).kind == FileKind::special; }

Result<void> write_in_place(const std::string& path, std::string_view bytes) {
    return reported(write_with(UV_FS_O_TRUNC | UV_FS_O_NOFOLLOW, path, bytes), "write", path);
}

Result<void> append_to_file(const std::string& path, std::string_view bytes) {
    return reported(write_with(UV_FS_O_APPEND, path, bytes), "write", path);
}

Result<void> touch_file(const std::string& path) { return reported(set_times_to_now(path), "touch", path); }

void wait_until_older(const std::string& path) {
    const std::int64_t modified = stamp_of(path).modified;
    // Bounded, since a file server has a clock of its own.
    for (int tries = 0; tries < 80 && coarse_clock_now() <= modified; ++tries)
        std::this_thread::sleep_for(std::chrono::microseconds(300));
}

Result<void> rename_file(const std::string& from, const std::string& to) {
    const auto attempt = [&] {
        return FileCall(uv_fs_rename, native_path(from).c_str(), native_path(to).c_str()).outcome();
    };
    return reported(patiently(attempt), "write", to);
}

Result<void> remove_file(const std::string& path) {
    const auto removed = patiently([&] { return FileCall(uv_fs_unlink, native_path(path).c_str()).outcome(); });
    if (!removed && removed.error().code == UV_ENOENT) return {};
    return reported(removed, "remove", path);
}

Descriptor hold_or_await(const std::string& path, std::uint32_t number, const OnWait& on_wait) {
    auto file = Descriptor::open(path, UV_FS_O_WRONLY | UV_FS_O_CREAT | UV_FS_O_NOFOLLOW | UV_FS_O_NONBLOCK);
    if (!file) return Descriptor();
    if (lock_byte(*file, number, false)) return std::move(*file);
    on_wait(true);
    lock_byte(*file, number, true);
    on_wait(false);
    return Descriptor();
}

}  // namespace shaderc_cook
