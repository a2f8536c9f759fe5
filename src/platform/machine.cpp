#include "platform/machine.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <csignal>
#include <cstdlib>
#include <future>
#include <vector>

#include <fcntl.h>
#include <sched.h>
#include <unistd.h>

#include "platform/descriptor.hpp"

namespace shaderc_cook {
namespace {

/// cgroup v2 keeps "<quota> <period>", or "max <period>" without a quota. Returns 0 then.
unsigned cores_in_quota() {
    const Descriptor file(::open("/sys/fs/cgroup/cpu.max", O_RDONLY | O_CLOEXEC));
    std::array<char, 64> text{};
    if (!file || ::read(file.number(), text.data(), text.size() - 1) <= 0) return 0;
    char* rest = nullptr;
    const unsigned long quota = std::strtoul(text.data(), &rest, 10);
    const unsigned long period = std::strtoul(rest, nullptr, 10);
    return period == 0 ? 0 : static_cast<unsigned>((quota + period - 1) / period);
}

}  // namespace

unsigned usable_cores() {
    cpu_set_t allowed;
    const unsigned cores = ::sched_getaffinity(0, sizeof allowed, &allowed) == 0
                               ? static_cast<unsigned>(CPU_COUNT(&allowed))
                               : std::thread::hardware_concurrency();
    const unsigned quota = cores_in_quota();
    return std::max(1U, quota == 0 ? cores : std::min(cores, quota));
}

std::string environment_variable(const char* name) {
    const char* value = std::getenv(name);  // NOLINT(concurrency-mt-unsafe): nothing here sets the environment
    return value == nullptr ? "" : value;
}

bool standard_error_is_terminal() { return ::isatty(STDERR_FILENO) == 1; }

void report_failed_writes_as_errors() {
    for (const int number : {SIGPIPE, SIGXFSZ}) std::signal(number, SIG_IGN);
}

void parallel_for(std::size_t count, unsigned threads, const std::function<void(std::size_t)>& work) {
    // Neighbours share a folder and its lock, so each thread takes a run of them.
    constexpr std::size_t run = 16;
    std::atomic<std::size_t> next = 0;
    const auto drain = [&] {
        for (std::size_t first = next.fetch_add(run); first < count; first = next.fetch_add(run)) {
            for (std::size_t i = first; i < std::min(first + run, count); ++i) work(i);
        }
    };
    std::vector<std::future<void>> helpers;
    while (helpers.size() + 1 < std::min<std::size_t>(threads, count / (2 * run))) {
        helpers.push_back(std::async(std::launch::async, drain));
    }
    drain();
    for (std::future<void>& helper : helpers) helper.get();
}

}  // namespace shaderc_cook
