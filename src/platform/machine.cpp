#include "platform/machine.hpp"

#include <algorithm>
#include <atomic>
#include <future>
#include <vector>

#include <uv.h>

#include "platform/system.hpp"

namespace shaderc_cook {

unsigned usable_cores() {
    const unsigned cores = uv_available_parallelism();
    return std::max(1U, std::min(cores, cores_allowed().value_or(cores)));
}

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
    std::vector<std::thread> helpers;
    std::vector<std::future<void>> outcomes;
    while (helpers.size() + 1 < std::min<std::size_t>(threads, count / (2 * run))) {
        std::packaged_task<void()> task(drain);
        std::future<void> outcome = task.get_future();
        const std::lock_guard lock(placing);
        try {
            hurry_thread(helpers.emplace_back([&placing, task = std::move(task)]() mutable {
                task();
                const std::lock_guard placed(placing);
            }));
        } catch (const std::system_error&) {
            break;  // The threads that did start do all the work.
        }
        outcomes.push_back(std::move(outcome));
    }
    std::packaged_task<void()> own_share(drain);
    outcomes.push_back(own_share.get_future());
    own_share();
    for (std::thread& helper : helpers) helper.join();
    for (std::future<void>& outcome : outcomes) outcome.get();
}

}  // namespace shaderc_cook
