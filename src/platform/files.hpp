// Reading and writing single files. Paths are absolute, with forward slashes.
#pragma once

#include <cstdint>
#include <functional>
#include <limits>
#include <string>
#include <string_view>

#include "platform/descriptor.hpp"
#include "shaderc_cook/result.hpp"

namespace shaderc_cook {

enum class FileKind : std::uint8_t {
    missing,
    regular,
    folder,
    special,
    inaccessible,  ///< The system will not say, as behind a folder that cannot be searched.
};

/// Tells one file from another, whatever path leads to it.
struct FileId {
    std::uint64_t device = 0;
    std::uint64_t inode = 0;

    friend bool operator<(const FileId& a, const FileId& b) {
        return std::tie(a.device, a.inode) < std::tie(b.device, b.inode);
    }
};

template <>
inline constexpr auto fields<FileId> = field_list(field("device", &FileId::device), field("inode", &FileId::inode));

/// What the file system says of a path, following links. Times are in nanoseconds.
struct FileStamp {
    FileKind kind = FileKind::missing;
    FileId id{};
    std::uint64_t size = 0;
    std::int64_t modified = 0;
    std::int64_t changed = 0;  ///< ctime, which no program can set back.
};

template <>
inline constexpr auto fields<FileStamp> =
    field_list(field("kind", &FileStamp::kind), field("id", &FileStamp::id), field("size", &FileStamp::size),
               field("modified", &FileStamp::modified), field("changed", &FileStamp::changed));

FileStamp stamp_of(const std::string& path);

struct Look {
    FileStamp stamp{};  ///< As `stamp_of`.
    bool is_link = false;
};

/// One system call, unless it is a link.
Look look_at(const std::string& path);

/// On the clock of file stamps.
std::int64_t file_clock_now();

/// Whether any write after `read_at` is certain to give the file another stamp. Clocks tick coarsely, so a second
/// write soon after the first may not.
bool is_settled(const FileStamp& stamp, std::int64_t read_at);

/// False on FAT and the like, where a program can write a file and then put its whole stamp back.
bool has_change_time(const std::string& path, const FileStamp& stamp);

struct FileContents {
    std::string bytes{};
    FileStamp stamp{};  ///< From before the first byte was read.
};

/// Reads a regular file. Anything else is refused without blocking.
Result<FileContents> read_file(const std::string& path,
                               std::uint64_t max_bytes = std::numeric_limits<std::uint64_t>::max());

/// As `read_file`, in constant memory. Stops early when `take` returns false.
Result<FileStamp> read_in_pieces(const std::string& path, const std::function<bool(std::string_view)>& take);

/// A device, a pipe, or a name such as /dev/stdout for something that is already open. It can only be appended to.
bool is_stream(const std::string& path);

/// Writes without the protection of a rename, for data that carries its own checksum. Never follows a link.
Result<void> write_in_place(const std::string& path, std::string_view bytes);
Result<void> append_to_file(const std::string& path, std::string_view bytes);

/// Sets an existing file's times to now.
Result<void> touch_file(const std::string& path);

/// Returns once any further write is sure to get a later time than this file has: within one tick of the clock.
void wait_until_older(const std::string& path);

/// Replaces `to` in one step, or else leaves it as it was.
Result<void> rename_file(const std::string& from, const std::string& to);

/// A missing file is no error.
Result<void> remove_file(const std::string& path);

/// Told when a wait starts, and when it ends.
using OnWait = std::function<void(bool is_waiting)>;

/// Holds one of the many numbered locks that an empty file stands for, until the result is destroyed. If another
/// process has it, this waits for that to let go, and holds nothing. Nor does it where the system refuses. Hold one at
/// a time.
Descriptor hold_or_await(const std::string& path, std::uint32_t number, const OnWait& on_wait);

}  // namespace shaderc_cook
