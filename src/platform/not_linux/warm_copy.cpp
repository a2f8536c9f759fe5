// Only Linux copies warm workers: Windows has no fork, and macOS does not allow one with no exec.
#include "platform/worker_system.hpp"

namespace shaderc_cook::warm_copy {

std::optional<std::pair<Descriptor, Descriptor>> pipe_for_copy() { return std::nullopt; }
bool hand_over(uv_pipe_t& /*original*/, const Descriptor& /*copys_end*/) { return false; }
bool fork_self(Descriptor& /*pipe*/, int /*tool*/) { return false; }
void collect(int /*copy*/) {}

}  // namespace shaderc_cook::warm_copy
