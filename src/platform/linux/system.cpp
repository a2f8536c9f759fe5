#include "platform/system.hpp"

#include <ctime>

#include <linux/magic.h>
#include <pthread.h>
#include <sched.h>
#include <sys/vfs.h>

#include "platform/linux/cpu_quota.hpp"
#include "platform/paths.hpp"
#include "platform/posix/unix_flavour.hpp"

namespace shaderc_cook {

const char* const unicode_locale = "C.UTF-8";

bool file_system_keeps_change_times(const std::string& path) {
    constexpr long exfat = 0x2011BAB0;
    struct statfs status{};
    return ::statfs(path.c_str(), &status) == 0 && status.f_type != MSDOS_SUPER_MAGIC && status.f_type != exfat;
}

std::int64_t coarse_clock_now() {
    timespec tick{};
    ::clock_gettime(CLOCK_REALTIME_COARSE, &tick);
    return tick.tv_sec * 1'000'000'000 + tick.tv_nsec;
}

std::optional<unsigned> cores_allowed() { return cores_in_quota(); }

/// A new thread waits on its parent's core until the scheduler next balances, which is later than a quick run ends.
void hurry_thread(std::thread& thread) {
    cpu_set_t others;
    const int core = ::sched_getcpu();
    if (core < 0 || ::sched_getaffinity(0, sizeof others, &others) != 0) return;
    CPU_CLR(static_cast<std::size_t>(core), &others);
    ::pthread_setaffinity_np(thread.native_handle(), sizeof others, &others);
}

std::string alias_of(const std::string& path, std::string_view working_folder) {
    if (working_folder.empty() || !is_within(path, working_folder)) return "/proc/self/root" + path;
    return path == working_folder ? "/proc/self/cwd" : "/proc/self/cwd/" + relative_path(path, working_folder);
}

}  // namespace shaderc_cook
