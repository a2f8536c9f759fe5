#include "platform/machine.hpp"

#include <algorithm>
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
#include <sys/resource.h>
#include <unistd.h>

#include "platform/cpu_quota.hpp"

namespace shaderc_cook {
namespace {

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
    return std::max(1U, std::min(cores, cores_in_quota().value_or(cores)));
}

unsigned spare_descriptors(unsigned wanted) {
    rlimit limit{};
    if (::getrlimit(RLIMIT_NOFILE, &limit) != 0) return wanted;
    unsigned spare = 0;
    for (rlim_t number = 0; number < limit.rlim_cur && spare < wanted; ++number) {
        if (::fcntl(static_cast<int>(number), F_GETFD) < 0) ++spare;
    }
    return spare;
}

std::string environment_variable(const char* name) {
    const char* value = std::getenv(name);  // NOLINT(concurrency-mt-unsafe): nothing here sets the environment
    return value == nullptr ? "" : value;
}

bool standard_error_is_terminal() { return ::isatty(STDERR_FILENO) == 1; }

void prepare_process() {
    for (const int number : {SIGPIPE, SIGXFSZ}) std::signal(number, SIG_IGN);
    std::signal(SIGCHLD, SIG_DFL);  // Ignored, it would discard how a worker ended.
    // Otherwise the next file opened would take the stream's number. Read-only, so that writing to it still fails.
    for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
        if (::fcntl(stream, F_GETFD) < 0) ::open("/dev/null", O_RDONLY);
    }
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
        std::future<void> outcome = task.get_future();
        const std::lock_guard lock(placing);
        try {
            move_off_this_core(helpers.emplace_back([&placing, task = std::move(task)]() mutable {
                task();
                const std::lock_guard placed(placing);
            }));
        } catch (const std::system_error&) {
            break;  // The threads that did start do all the work.
        }
        outcomes.push_back(std::move(outcome));
    }
    drain();
    for (std::future<void>& outcome : outcomes) outcome.get();
}

}  // namespace shaderc_cook
