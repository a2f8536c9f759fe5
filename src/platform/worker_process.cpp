#include "platform/worker_process.hpp"

#include <array>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <new>

#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "runtime/strings.hpp"

namespace shaderc_cook {
namespace {

enum WorkerExit : int { parent_gone = 70, no_stack, stack_overflow, out_of_memory };

struct MessageHeader {
    std::uint64_t size;
    std::uint64_t peak_memory;
};

bool read_exactly(const Descriptor& socket, void* data, std::size_t size) {
    for (std::size_t filled = 0; filled < size;) {
        const ssize_t count = ::recv(socket.number(), static_cast<char*>(data) + filled, size - filled, MSG_WAITALL);
        if (count == 0 || (count < 0 && errno != EINTR)) return false;
        if (count > 0) filled += static_cast<std::size_t>(count);
    }
    return true;
}

bool send_message(const Descriptor& socket, std::string_view bytes, std::uint64_t peak_memory) {
    const MessageHeader header{bytes.size(), peak_memory};
    return socket.write_all(concat(std::string_view(reinterpret_cast<const char*>(&header), sizeof header), bytes));
}

std::optional<WorkerProcess::Reply> receive_message(const Descriptor& socket) {
    MessageHeader header{};
    if (!read_exactly(socket, &header, sizeof header)) return std::nullopt;
    std::string bytes(header.size, '\0');
    if (!read_exactly(socket, bytes.data(), bytes.size())) return std::nullopt;
    return WorkerProcess::Reply{std::move(bytes), header.peak_memory};
}

std::uint64_t resident_bytes(int process) {
    const Descriptor file(::open(concat("/proc/", process, "/statm").c_str(), O_RDONLY | O_CLOEXEC));
    std::array<char, 128> text{};
    if (!file || ::read(file.number(), text.data(), text.size() - 1) <= 0) return 0;
    const char* resident_pages = std::strchr(text.data(), ' ');
    if (resident_pages == nullptr) return 0;
    return std::strtoull(resident_pages, nullptr, 10) * static_cast<std::uint64_t>(::getpagesize());
}

std::uint64_t beyond(std::uint64_t bytes, std::uint64_t inherited) { return bytes - std::min(bytes, inherited); }

/// The lowest word of the signal stack holds the top of the thread's stack: a handler has no other argument.
void on_fault(int /*signal*/, siginfo_t* fault, void* /*context*/) {
    stack_t signal_stack{};
    ::sigaltstack(nullptr, &signal_stack);
    const std::uintptr_t depth =
        *static_cast<std::uintptr_t*>(signal_stack.ss_sp) - reinterpret_cast<std::uintptr_t>(fault->si_addr);
    if (depth > WorkerProcess::stack_bytes / 2 && depth < WorkerProcess::stack_bytes + (1U << 20))
        ::_exit(stack_overflow);
}

struct Service {
    const WorkerProcess::Handler& handler;
    const Descriptor& socket;
    std::uint64_t inherited_memory;
};

void* serve(void* argument) {
    const Service& service = *static_cast<Service*>(argument);
    std::vector<std::uintptr_t> signal_stack(16384, reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0)));
    const stack_t alternate{signal_stack.data(), 0, signal_stack.size() * sizeof(std::uintptr_t)};
    ::sigaltstack(&alternate, nullptr);
    struct sigaction action {};
    action.sa_sigaction = on_fault;
    action.sa_flags = static_cast<int>(SA_SIGINFO | SA_ONSTACK | SA_RESETHAND);
    ::sigaction(SIGSEGV, &action, nullptr);
    std::set_new_handler([] { ::_exit(out_of_memory); });

    while (const auto request = receive_message(service.socket)) {
        const std::string reply = service.handler(request->bytes);
        rusage usage{};
        ::getrusage(RUSAGE_SELF, &usage);
        const std::uint64_t peak = static_cast<std::uint64_t>(usage.ru_maxrss) * 1024;
        if (!send_message(service.socket, reply, beyond(peak, service.inherited_memory))) break;
    }
    ::_exit(parent_gone);
}

[[noreturn]] void become_worker(Service service, int parent) {
    ::prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (::getppid() != parent) ::_exit(parent_gone);
    const rlimit no_core_file{0, 0};
    ::setrlimit(RLIMIT_CORE, &no_core_file);
    ::dup2(STDERR_FILENO, STDOUT_FILENO);  // Standard output may be carrying a report.
    pthread_attr_t attributes;
    ::pthread_attr_init(&attributes);
    ::pthread_attr_setstacksize(&attributes, WorkerProcess::stack_bytes);
    ::pthread_attr_setguardsize(&attributes, 1U << 19);
    pthread_t thread{};
    if (::pthread_create(&thread, &attributes, serve, &service) == 0) ::pthread_join(thread, nullptr);
    ::_exit(no_stack);
}

int collect(int process) {
    int status = 0;
    while (::waitpid(process, &status, 0) < 0 && errno == EINTR) {
    }
    return status;
}

}  // namespace

Result<WorkerProcess> WorkerProcess::start(const Handler& handler) {
    std::array<int, 2> ends{};
    if (::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
        return system_error("", "start a compiler");
    Descriptor parent_end(ends[0]);
    const Descriptor child_end(ends[1]);
    const int parent = ::getpid();
    const std::uint64_t inherited_memory = resident_bytes(parent);
    const int id = ::fork();
    if (id < 0) return system_error("", "start a compiler");
    if (id == 0) {
        parent_end.close();
        become_worker({handler, child_end, inherited_memory}, parent);
    }
    return WorkerProcess(id, std::move(parent_end), inherited_memory);
}

WorkerProcess::WorkerProcess(WorkerProcess&& other) noexcept
    : id_(std::exchange(other.id_, 0)), socket_(std::move(other.socket_)), inherited_memory_(other.inherited_memory_) {}

WorkerProcess& WorkerProcess::operator=(WorkerProcess&& other) noexcept {
    std::swap(id_, other.id_);
    std::swap(socket_, other.socket_);
    std::swap(inherited_memory_, other.inherited_memory_);
    return *this;
}

WorkerProcess::~WorkerProcess() {
    kill();
    if (id_ != 0) collect(id_);
}

void WorkerProcess::send(std::string_view request) const { send_message(socket_, request, 0); }

std::optional<WorkerProcess::Reply> WorkerProcess::receive() const { return receive_message(socket_); }

std::uint64_t WorkerProcess::memory_in_use() const { return beyond(resident_bytes(id_), inherited_memory_); }

void WorkerProcess::kill() const {
    if (id_ != 0) ::kill(id_, SIGKILL);
}

std::string WorkerProcess::cause_of_death() {
    const int status = collect(std::exchange(id_, 0));
    if (WIFSIGNALED(status)) {
        if (WTERMSIG(status) == SIGKILL) return "was killed, perhaps because the system ran out of memory";
        return concat("crashed (", ::strsignal(WTERMSIG(status)), ')');  // NOLINT(concurrency-mt-unsafe): one thread
    }
    switch (WEXITSTATUS(status)) {
        case no_stack:
            return concat("could not reserve its stack of ", stack_bytes >> 20, " MiB; see `ulimit -v`");
        case stack_overflow:
            return "ran out of stack: an expression or statement is nested too deeply";
        case out_of_memory:
            return "ran out of memory";
        default:
            return concat("stopped with exit status ", WEXITSTATUS(status));
    }
}

std::vector<bool> WorkerProcess::wait_for_any(std::span<const WorkerProcess* const> workers,
                                              std::chrono::milliseconds timeout) {
    std::vector<pollfd> sockets;
    for (const WorkerProcess* worker : workers) sockets.push_back({worker->socket_.number(), POLLIN, 0});
    ::poll(sockets.data(), sockets.size(), static_cast<int>(timeout.count()));
    std::vector<bool> ready;
    ready.reserve(sockets.size());
    for (const pollfd& socket : sockets) ready.push_back(socket.revents != 0);
    return ready;
}

}  // namespace shaderc_cook
