// A fork of a warm worker is ready in a few milliseconds, where a new one spends 80 on glslang's tables.
#include <array>
#include <cerrno>
#include <csignal>
#include <cstring>

#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "platform/event_loop.hpp"
#include "platform/worker_system.hpp"

namespace shaderc_cook::warm_copy {
namespace {

/// One byte with room for a descriptor.
struct DescriptorMessage {
    char byte = 0;
    iovec data{&byte, 1};
    alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof(int))> control{};
    msghdr header{nullptr, 0, &data, 1, control.data(), control.size(), 0};
};

Descriptor receive_descriptor(const Descriptor& pipe) {
    DescriptorMessage message;
    int number = -1;
    const cmsghdr* attached =
        ::recvmsg(pipe.number(), &message.header, 0) == 1 ? CMSG_FIRSTHDR(&message.header) : nullptr;
    if (attached != nullptr) std::memcpy(&number, CMSG_DATA(attached), sizeof number);
    return Descriptor(number);
}

std::array<int, 2> rightful_parents;  // A signal handler has no other way to them.

void exit_if_orphaned(int /*signal*/) {
    if (::getppid() != rightful_parents[0] && ::getppid() != rightful_parents[1]) ::_exit(tool_gone);
}

}  // namespace

std::optional<std::pair<Descriptor, Descriptor>> pipe_for_copy() {
    std::array<int, 2> ends{};
    if (::prctl(PR_SET_CHILD_SUBREAPER, 1) != 0 ||
        ::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
        return std::nullopt;
    return std::pair(Descriptor(ends[0]), Descriptor(ends[1]));
}

bool hand_over(uv_pipe_t& original, const Descriptor& copys_end) {
    DescriptorMessage message;
    cmsghdr* attached = CMSG_FIRSTHDR(&message.header);
    *attached = {CMSG_LEN(sizeof(int)), SOL_SOCKET, SCM_RIGHTS};
    const int number = copys_end.number();
    std::memcpy(CMSG_DATA(attached), &number, sizeof number);
    int pipe = -1;
    return original.write_queue_size == 0 && uv_fileno(as_handle(original), &pipe) == 0 &&
           ::sendmsg(pipe, &message.header, 0) == 1;
}

// libc's `fork` runs its own and the allocator's handlers, and the one other thread is asleep in `pthread_join`, where
// it holds no lock.
bool fork_self(Descriptor& pipe, int tool) {
    Descriptor own_pipe = receive_descriptor(pipe);
    std::signal(SIGCHLD, SIG_IGN);  // Nobody here waits for a copy.
    const int original = ::getpid();
    if (!own_pipe || ::fork() != 0) return false;
    pipe = std::move(own_pipe);
    // When the original dies, the tool adopts the copy. Any other parent means that the tool is gone.
    rightful_parents = {original, tool};
    std::signal(SIGUSR1, exit_if_orphaned);
    ::prctl(PR_SET_PDEATHSIG, SIGUSR1);
    exit_if_orphaned(SIGUSR1);
    return true;
}

void collect(int copy) {
    while (::waitpid(copy, nullptr, 0) < 0 && errno == EINTR) {
    }
}

}  // namespace shaderc_cook::warm_copy
