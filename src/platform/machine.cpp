#include "platform/machine.hpp"

#include <algorithm>
#include <atomic>
#include <deque>
#include <vector>

#include <uv.h>

#include "platform/system.hpp"

namespace shaderc_cook {

unsigned usable_cores() {
    const unsigned cores = uv_available_parallelism();
    return std::max(1U, std::min(cores, cores_allowed().value_or(cores)));
}

std::uint32_t own_process_id() { return static_cast<std::uint32_t>(uv_os_getpid()); }

std::string environment_variable(const char* name) {
    std::string value(256, '\0');
    std::size_t size = value.size();
    int status = uv_os_getenv(name, value.data(), &size);
    if (status == UV_ENOBUFS) {
        value.resize(size);
        status = uv_os_getenv(name, value.data(), &size);
    }
    value.resize(status == 0 ? size : 0);
    return value;
}

Helper::Helper(std::function<void()> work) {
    std::packaged_task<void()> task(std::move(work));
    std::future<void> outcome = task.get_future();
    const std::lock_guard lock(placing_);
    try {
        thread_ = std::thread([this, task = std::move(task)]() mutable {
            task();
            const std::lock_guard placed(placing_);
        });
    } catch (const std::system_error&) {
        return;
    }
    hurry_thread(thread_);
    outcome_ = std::move(outcome);
}

Helper::~Helper() {
    if (thread_.joinable()) thread_.join();
}

void Helper::finish() {
    if (has_started()) outcome_.get();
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
    std::deque<Helper> helpers;  // Those that do start do all the work.
    while (helpers.size() + 1 < std::min<std::size_t>(threads, count / (2 * run))) {
        if (!helpers.emplace_back(drain).has_started()) break;
    }
    drain();
    for (Helper& helper : helpers) helper.finish();
}

}  // namespace shaderc_cook
