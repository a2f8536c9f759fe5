#include "platform/files.hpp"

#include <array>
#include <cerrno>
#include <chrono>
#include <system_error>

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "platform/descriptor.hpp"
#include "runtime/strings.hpp"

namespace shaderc_cook {
namespace {

constexpr std::int64_t second = 1'000'000'000;

FileStamp stamp_from(const struct stat& status) {
    const auto nanoseconds = [](const timespec& time) {  // Wraps for dates past 2262, which still tells them apart.
        return static_cast<std::int64_t>(static_cast<std::uint64_t>(time.tv_sec) * second +
                                         static_cast<std::uint64_t>(time.tv_nsec));
    };
    const FileKind other = S_ISDIR(status.st_mode) ? FileKind::folder : FileKind::special;
    return {S_ISREG(status.st_mode) ? FileKind::regular : other,
            {status.st_dev, status.st_ino},
            static_cast<std::uint64_t>(status.st_size),
            nanoseconds(status.st_mtim),
            nanoseconds(status.st_ctim)};
}

Result<std::pair<Descriptor, FileStamp>> open_regular(const std::string& path) {
    Descriptor file(::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY));
    struct stat status {};
    if (!file || ::fstat(file.number(), &status) != 0) return system_error(path, "read");
    if (!S_ISREG(status.st_mode)) return Diagnostic{path, 0, "cannot read: not a regular file"};
    return std::pair(std::move(file), stamp_from(status));
}

Result<void> write_with(int flags, const std::string& path, std::string_view bytes) {
    Descriptor file(::open(path.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC | flags, 0666));
    if (!file || !file.write_all(bytes) || !file.close()) return system_error(path, "write");
    return {};
}

}  // namespace

bool Descriptor::write_all(std::string_view bytes) const {
    while (!bytes.empty()) {
        const ssize_t written = ::write(number_, bytes.data(), bytes.size());
        if (written < 0 && errno != EINTR) return false;
        if (written > 0) bytes.remove_prefix(static_cast<std::size_t>(written));
    }
    return true;
}

std::optional<std::size_t> Descriptor::read_fully(std::span<char> buffer) const {
    std::size_t filled = 0;
    while (filled < buffer.size()) {
        const ssize_t count = ::read(number_, &buffer[filled], buffer.size() - filled);
        if (count == 0) break;
        if (count < 0 && errno != EINTR) return std::nullopt;
        if (count > 0) filled += static_cast<std::size_t>(count);
    }
    return filled;
}

bool Descriptor::close() { return number_ < 0 || ::close(std::exchange(number_, -1)) == 0; }

Diagnostic system_error(const std::string& file, std::string_view action) {
    const std::string cause = std::generic_category().message(errno);
    return {file, 0, concat("cannot ", action, ": ", cause)};
}

FileStamp stamp_of(const std::string& path) {
    struct stat status {};
    if (::stat(path.c_str(), &status) == 0) return stamp_from(status);
    const bool is_absent = errno == ENOENT || errno == ENOTDIR || errno == ENAMETOOLONG;
    return {is_absent ? FileKind::missing : FileKind::inaccessible};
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
    if (!filled) return system_error(path, "read");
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
        if (!count) return system_error(path, "read");
        if (*count == 0 || !take({piece.data(), *count})) break;
        done += *count;
    }
    return stamp;
}

bool is_stream(const std::string& path) {
    return path.starts_with("/dev/std") || path.starts_with("/dev/fd/") || path.starts_with("/proc/self/fd/") ||
           stamp_of(path).kind == FileKind::special;
}

Result<void> write_in_place(const std::string& path, std::string_view bytes) {
    return write_with(O_TRUNC | O_NOFOLLOW, path, bytes);
}

Result<void> append_to_file(const std::string& path, std::string_view bytes) {
    return write_with(O_APPEND, path, bytes);
}

Result<void> touch_file(const std::string& path) {
    if (::utimensat(AT_FDCWD, path.c_str(), nullptr, 0) != 0) return system_error(path, "touch");
    return {};
}

void wait_until_older(const std::string& path) {
    const std::int64_t modified = stamp_of(path).modified;
    for (int tries = 0; tries < 40; ++tries) {  // Bounded, since a file server has a clock of its own.
        timespec tick{};
        ::clock_gettime(CLOCK_REALTIME_COARSE, &tick);
        if (tick.tv_sec * second + tick.tv_nsec > modified) return;
        ::usleep(300);
    }
}

Result<void> remove_file(const std::string& path) {
    if (::unlink(path.c_str()) != 0 && errno != ENOENT) return system_error(path, "remove");
    return {};
}

}  // namespace shaderc_cook
