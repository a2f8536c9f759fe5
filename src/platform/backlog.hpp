// File work that the caller need not wait for.
#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <future>
#include <mutex>
#include <vector>

namespace shaderc_cook {

/// Pieces are done a few at a time, within some milliseconds, since waking a thread for each costs the caller a good
/// part of doing it. With no threads, `add` does the work at once.
class Backlog {
public:
    explicit Backlog(unsigned most_threads) : most_threads_(most_threads) {}
    Backlog(const Backlog&) = delete;
    Backlog& operator=(const Backlog&) = delete;
    ~Backlog() { close(); }

    /// Any thread may call it.
    void add(std::function<void()> work);

    /// Returns when all is done, and passes on an exception.
    void finish();

private:
    void close();
    void drain();

    std::size_t most_threads_;
    std::mutex mutex_;
    std::condition_variable has_news_;
    std::deque<std::function<void()>> waiting_;
    bool is_closed_ = false;
    std::vector<std::future<void>> threads_;  ///< Last, so that they end before the rest goes.
};

}  // namespace shaderc_cook
