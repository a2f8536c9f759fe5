#include "platform/machine.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <csignal>
#include <cstdlib>
#include <deque>
#include <future>
#include <thread>
#include <vector>

#include <fcntl.h>
#include <pthread.h>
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

/// A new thread waits on its parent's core until the scheduler next balances, which is later than a quick run ends.
void move_off_this_core(std::jthread& thread) {
    cpu_set_t others;
    const int core = ::sched_getcpu();
    if (core < 0 || ::sched_getaffinity(0, sizeof others, &others) != 0) return;
    CPU_CLR(static_cast<std::size_t>(core), &others);
    ::pthread_setaffinity_np(thread.native_handle(), sizeof others, &others);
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
    std::mutex placing;  // Keeps each helper alive until it is moved: the id of an ended thread would mean this one.
    std::deque<std::jthread> helpers;
    std::vector<std::future<void>> outcomes;
    while (helpers.size() + 1 < std::min<std::size_t>(threads, count / (2 * run))) {
        std::packaged_task<void()> task(drain);
        outcomes.push_back(task.get_future());
        const std::lock_guard lock(placing);
        move_off_this_core(helpers.emplace_back([&placing, task = std::move(task)]() mutable {
            task();
            const std::lock_guard placed(placing);
        }));
    }
    drain();
    for (std::future<void>& outcome : outcomes) outcome.get();
}

}  // namespace shaderc_cook
