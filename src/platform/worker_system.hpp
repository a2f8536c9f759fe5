// What the two ends of a worker's pipe agree on, and what each system does for them in its own way.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>

#include <uv.h>

#include "platform/descriptor.hpp"

namespace shaderc_cook {

/// glslang recurses once for each term of an expression. Untouched pages cost nothing.
inline constexpr std::size_t worker_stack_bytes = std::size_t{512} << 20;

enum WorkerExit : int { tool_gone = 70, no_stack, stack_overflow, out_of_memory };

enum class MessageKind : std::uint32_t { plain, note, copy_order };

struct MessageHeader {
    std::uint64_t size = 0;
    std::uint64_t peak_memory = 0;
    MessageKind kind = MessageKind::plain;
    std::int32_t sender = 0;  ///< Its process id, which is how a copy makes itself known.
};

inline std::string framed(const MessageHeader& header, std::string_view bytes = {}) {
    return std::string(reinterpret_cast<const char*>(&header), sizeof header).append(bytes);
}

/// The file to start for another run of this very build.
std::string worker_executable();

/// 0 if the process is gone.
std::uint64_t resident_bytes(int process);
std::uint64_t own_peak_resident_bytes();

/// As in "crashed (Aborted)". Nothing for an ordinary exit.
std::optional<std::string> describe_crash(std::int64_t exit_status, int signal);

/// Ties this process to its parent, keeps a crash quiet, and runs `work` on a stack of `worker_stack_bytes`.
[[noreturn]] void run_as_worker(const std::function<void()>& work);

/// Copying a warm worker, which only Linux does. Elsewhere `pipe_for_copy` gives nothing and the rest is never called.
namespace warm_copy {

/// Our end and the copy's.
std::optional<std::pair<Descriptor, Descriptor>> pipe_for_copy();

/// Follows the copy order on the original's pipe.
bool hand_over(uv_pipe_t& original, const Descriptor& copys_end);

/// In the worker. Returns in both processes, and true in the copy, whose `pipe` is then its own.
bool fork_self(Descriptor& pipe, int tool);

/// Waits for a copy that was killed, if it has become this process's child.
void collect(int copy);

}  // namespace warm_copy
}  // namespace shaderc_cook
