#include "platform/backlog.hpp"

namespace shaderc_cook {
namespace {

constexpr std::chrono::milliseconds longest_rest{4};

/// A further thread is started, and one is woken, for each of this many that wait.
constexpr std::size_t pieces_for_a_thread = 16;

}  // namespace

void Backlog::add(std::function<void()> work) {
    constexpr std::size_t longest = 256;  // Each piece holds a module, so past this the caller helps out.
    std::unique_lock lock(mutex_);
    try {
        if (threads_.size() < most_threads_ && waiting_.size() >= pieces_for_a_thread * threads_.size())
            threads_.push_back(std::async(std::launch::async, [this] { drain(); }));
    } catch (const std::system_error&) {
        most_threads_ = threads_.size();
    }
    if (threads_.empty() || waiting_.size() == longest) {
        lock.unlock();
        return work();
    }
    waiting_.push_back(std::move(work));
    if (waiting_.size() % pieces_for_a_thread == 0) has_news_.notify_one();
}

void Backlog::drain() {
    for (;;) {
        std::unique_lock lock(mutex_);
        while (!is_closed_ && waiting_.empty()) has_news_.wait_for(lock, longest_rest);
        if (waiting_.empty()) return;
        const std::function<void()> work = std::move(waiting_.front());
        waiting_.pop_front();
        lock.unlock();
        work();
    }
}

void Backlog::close() {
    const std::lock_guard lock(mutex_);
    is_closed_ = true;
    has_news_.notify_all();
}

void Backlog::finish() {
    close();
    drain();
    for (std::future<void>& thread : threads_) thread.get();
}

}  // namespace shaderc_cook
