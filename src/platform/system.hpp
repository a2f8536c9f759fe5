// The little that libuv does not cover, for the rest of this folder. Each system has a subfolder that supplies it.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <thread>

#include "platform/descriptor.hpp"

namespace shaderc_cook {

/// As the system's calls take it.
#ifdef _WIN32
std::string native_path(const std::string& path);
#else
// NOLINTNEXTLINE(bugprone-return-const-ref-from-parameter): a copy for each file call would show in a run's time
inline const std::string& native_path(const std::string& path) { return path; }
#endif

/// Such as /dev/stdout or NUL, whatever a stat says of it.
bool is_name_of_stream(const std::string& path);

/// Whether the file system that holds this file keeps a change time that no program can set.
bool file_system_keeps_change_times(const std::string& path);

/// What a file would be stamped with if it were written now, or earlier. In nanoseconds.
std::int64_t coarse_clock_now();

SystemResult<void> set_times_to_now(const std::string& path);

/// Whether this may only mean that another program has the file open.
bool is_in_use_error(SystemError error);

/// Fails if another program holds the file so that a rename cannot replace it.
SystemResult<void> check_replaceable(const std::string& path);

/// Holds a folder against other threads and processes until the result is destroyed, which this thread must do. Calls
/// `on_long_wait` if that takes more than a second.
SystemResult<std::shared_ptr<void>> lock_folder(const std::string& path, const std::function<void()>& on_long_wait);

/// Holds one byte of an open file, which need not be that long, against other processes until the file is closed. False
/// if another holds it and `may_wait` is not given, or if the file system has no locks.
bool lock_byte(const Descriptor& file, std::uint32_t offset, bool may_wait);

/// False under Wine, whose TLS accepts any certificate unless libcurl is given a file to check it against.
bool system_checks_certificates();

/// Lower case, in any script. Text that is not UTF-8 stays as it is.
std::string unicode_lower_case(const std::string& text);

/// A container's share of the processor, where the system has such a thing.
std::optional<unsigned> cores_allowed();

/// Has a new thread start at once, on another core.
void hurry_thread(std::thread& thread);

}  // namespace shaderc_cook
