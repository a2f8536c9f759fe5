// A child process that answers requests, so that whatever happens to it stays there.
#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "platform/descriptor.hpp"

namespace shaderc_cook {

class WorkerProcess {
public:
    /// glslang recurses once for each term of an expression. Untouched pages cost nothing.
    static constexpr std::size_t stack_bytes = std::size_t{512} << 20;

    /// Sends a note ahead of the reply, for what the parent must learn even if the worker then dies.
    using Notify = std::function<void(std::string_view note)>;
    using Handler = std::function<std::string(std::string_view request, const Notify& notify)>;

    /// Forks; no other thread may be running. The child answers requests in order, and dies with its parent.
    static Result<WorkerProcess> start(const Handler& handler);

    /// Has the worker fork itself, once it has answered what it was sent. The copy starts with all that the original
    /// has built up. It is this process's child too, and its first reply is an empty one that says it is ready.
    [[nodiscard]] Result<WorkerProcess> copy() const;

    WorkerProcess(WorkerProcess&& other) noexcept;
    WorkerProcess& operator=(WorkerProcess&& other) noexcept;
    WorkerProcess(const WorkerProcess&) = delete;
    WorkerProcess& operator=(const WorkerProcess&) = delete;
    ~WorkerProcess();

    /// A dead worker shows up in `receive`.
    void send(std::string_view request) const;

    struct Reply {
        std::string bytes;
        bool is_note;               ///< The reply itself is still to come.
        std::uint64_t peak_memory;  ///< The most that the worker has held so far, as `memory_in_use` counts it.
    };

    /// Waits for the next reply. Empty if the worker died.
    [[nodiscard]] std::optional<Reply> receive();

    /// Resident bytes beyond those it inherited.
    [[nodiscard]] std::uint64_t memory_in_use() const;

    /// Returns at once; the destructor collects the process.
    void kill() const;

    /// Collects a dead worker and says what ended it, as in "ran out of stack".
    std::string cause_of_death();

    /// For each worker, whether `receive` would return at once. Waits until one would, or for `timeout`.
    static std::vector<bool> wait_for_any(std::span<const WorkerProcess* const> workers,
                                          std::chrono::milliseconds timeout);

private:
    WorkerProcess(int id, Descriptor socket, std::uint64_t inherited_memory)
        : id_(id), socket_(std::move(socket)), inherited_memory_(inherited_memory) {}

    int id_;  ///< 0 for a copy that has not answered yet, and after collecting.
    Descriptor socket_;
    std::uint64_t inherited_memory_;
};

}  // namespace shaderc_cook
