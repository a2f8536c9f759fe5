#include "platform/backlog.hpp"

#include "runtime/path_strings.hpp"

namespace shaderc_cook {

Backlog::Backlog(unsigned most_threads) : most_threads_(paths_have_drives ? most_threads : 0) {}

void Backlog::add(std::function<void()> work) {
    constexpr std::size_t longest = 256;  // Each piece holds a module, so past this the caller helps out.
    std::unique_lock lock(mutex_);
    if (most_threads_ == 0 || waiting_.size() == longest) {
        lock.unlock();
        return work();
    }
    waiting_.push_back(std::move(work));
    if (threads_.size() < std::min<std::size_t>(most_threads_, waiting_.size()))
        threads_.push_back(std::async([this] { drain(); }));
    has_news_.notify_one();
}

void Backlog::drain() {
    for (;;) {
        std::unique_lock lock(mutex_);
        has_news_.wait(lock, [&] { return is_closed_ || !waiting_.empty(); });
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
