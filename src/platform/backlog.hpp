// File work that the caller need not wait for.
#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <future>
#include <mutex>
#include <vector>

namespace shaderc_cook {

/// On Windows a file call waits far longer than it computes, so one thread cannot write as fast as workers compile.
/// Elsewhere it can, and `add` does the work at once.
class Backlog {
public:
    explicit Backlog(unsigned most_threads);
    Backlog(const Backlog&) = delete;
    Backlog& operator=(const Backlog&) = delete;
    ~Backlog() { close(); }

    void add(std::function<void()> work);

    /// Returns when all is done, and passes on an exception.
    void finish();

private:
    void close();
    void drain();

    const unsigned most_threads_;
    std::mutex mutex_;
    std::condition_variable has_news_;
    std::deque<std::function<void()>> waiting_;
    bool is_closed_ = false;
    std::vector<std::future<void>> threads_;  ///< Last, so that they end before the rest goes.
};

}  // namespace shaderc_cook
