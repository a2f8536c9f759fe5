// A second run of this program that answers requests, so that whatever happens to it stays there.
#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "shaderc_cook/result.hpp"

namespace shaderc_cook {

/// All workers belong to one thread. An error's message ends the sentence "the compiler ...".
class WorkerProcess {
public:
    /// With these arguments, the program must call `serve_requests`. The worker dies with this process.
    static Result<WorkerProcess> start(const std::vector<std::string>& arguments);

    /// Has the worker copy itself, with all that it has built up, once it has answered what it was sent. The copy's
    /// first reply is an empty one that says it is ready. Nothing where the system cannot do that.
    [[nodiscard]] std::optional<WorkerProcess> copy() const;

    /// Never waits. A dead worker shows up in `receive`.
    void send(std::string_view request) const;

    struct Message {
        std::string bytes;
        bool is_note;               ///< The reply itself is still to come.
        std::uint64_t peak_memory;  ///< The most that the worker has held so far.
    };

    /// The next message that has arrived, or else how the worker died. Nothing while it is alive and silent.
    [[nodiscard]] std::optional<Result<Message>> receive() const;

    [[nodiscard]] std::uint64_t memory_in_use() const;

    /// Returns at once. The destructor kills too, and waits.
    void kill() const;

    /// Takes in what any worker has sent. Sleeps until one has news, or for `timeout`.
    static void wait_for_news(std::chrono::milliseconds timeout);

private:
    struct State;
    struct Closer {
        void operator()(State* state) const;
    };

    WorkerProcess();

    std::unique_ptr<State, Closer> state_;
};

/// Sends a note ahead of the reply, for what the tool must learn even if the worker then dies.
using Notify = std::function<void(std::string_view note)>;
using RequestHandler = std::function<std::string(std::string_view request, const Notify& notify)>;

/// The worker's side: answers requests in order, on a large stack, until the tool goes away.
[[noreturn]] void serve_requests(const RequestHandler& handler);

}  // namespace shaderc_cook
