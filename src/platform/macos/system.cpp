#include "platform/system.hpp"

#include <cstdlib>

#include <libproc.h>
#include <sys/event.h>
#include <sys/mount.h>
#include <sys/resource.h>
#include <unistd.h>

#include "platform/files.hpp"
#include "platform/paths.hpp"
#include "platform/posix/unix_flavour.hpp"
#include "platform/worker_system.hpp"

namespace shaderc_cook {

const char* const unicode_locale = "en_US.UTF-8";

bool file_system_keeps_change_times(const std::string& path) {
    struct statfs status{};
    if (::statfs(path.c_str(), &status) != 0) return false;
    const std::string_view type = static_cast<const char*>(status.f_fstypename);
    return type == "apfs" || type == "hfs" || type == "nfs";
}

std::int64_t coarse_clock_now() { return file_clock_now(); }

std::optional<unsigned> cores_allowed() { return std::nullopt; }

void hurry_thread(std::thread& /*thread*/) {}

/// Users' files lie on the data volume, which is also mounted under its own name.
std::string alias_of(const std::string& path, std::string_view /*working_folder*/) {
    const std::string alias = "/System/Volumes/Data" + path;
    return stamp_of(alias).id == stamp_of(path).id ? alias : path;
}

std::string worker_executable() { return executable_path(); }

std::uint64_t resident_bytes(int process) {
    proc_taskinfo task{};
    return ::proc_pidinfo(process, PROC_PIDTASKINFO, 0, &task, sizeof task) > 0 ? task.pti_resident_size : 0;
}

std::uint64_t own_peak_resident_bytes() {
    rusage usage{};
    ::getrusage(RUSAGE_SELF, &usage);
    return static_cast<std::uint64_t>(usage.ru_maxrss);
}

void die_with_parent() {
    std::thread([parent = ::getppid()] {
        struct kevent ending{};
        ending.ident = static_cast<std::uintptr_t>(parent);
        ending.filter = EVFILT_PROC;
        ending.flags = EV_ADD;
        ending.fflags = NOTE_EXIT;
        if (::kevent(::kqueue(), &ending, 1, &ending, 1, nullptr) > 0) std::_Exit(tool_gone);
    }).detach();
}

}  // namespace shaderc_cook
