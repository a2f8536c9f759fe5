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
#include <sched.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "runtime/strings.hpp"

namespace shaderc_cook {
namespace {

enum WorkerExit : int { parent_gone = 70, no_stack, stack_overflow, out_of_memory };

struct MessageHeader {
    std::uint64_t size;
    std::uint64_t peak_memory;
    std::int64_t process;
    std::uint64_t is_note = 0;
};

/// In place of a size: a byte follows that carries the socket for a copy of the worker.
constexpr std::uint64_t copy_order = ~std::uint64_t{0};

/// One byte with a descriptor attached.
class DescriptorMessage {
public:
    static bool send(const Descriptor& socket, const Descriptor& attached) {
        DescriptorMessage message;
        cmsghdr* header = CMSG_FIRSTHDR(&message.message_);
        *header = {CMSG_LEN(sizeof(int)), SOL_SOCKET, SCM_RIGHTS};
        const int number = attached.number();
        std::memcpy(CMSG_DATA(header), &number, sizeof number);
        return ::sendmsg(socket.number(), &message.message_, 0) == 1;
    }

    static Descriptor receive(const Descriptor& socket) {
        DescriptorMessage message;
        int number = -1;
        const cmsghdr* header =
            ::recvmsg(socket.number(), &message.message_, 0) == 1 ? CMSG_FIRSTHDR(&message.message_) : nullptr;
        if (header != nullptr) std::memcpy(&number, CMSG_DATA(header), sizeof number);
        return Descriptor(number);
    }

private:
    char byte_ = 0;
    iovec data_{&byte_, 1};
    alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof(int))> control_{};
    msghdr message_{nullptr, 0, &data_, 1, control_.data(), control_.size(), 0};
};

bool read_exactly(const Descriptor& socket, void* data, std::size_t size) {
    for (std::size_t filled = 0; filled < size;) {
        const ssize_t count = ::recv(socket.number(), static_cast<char*>(data) + filled, size - filled, MSG_WAITALL);
        if (count == 0 || (count < 0 && errno != EINTR)) return false;
        if (count > 0) filled += static_cast<std::size_t>(count);
    }
    return true;
}

bool send_message(const Descriptor& socket, const MessageHeader& header, std::string_view bytes = {}) {
    return socket.write_all(concat(std::string_view(reinterpret_cast<const char*>(&header), sizeof header), bytes));
}

std::optional<std::string> read_body(const Descriptor& socket, const MessageHeader& header) {
    std::string bytes(header.size, '\0');
    if (!read_exactly(socket, bytes.data(), bytes.size())) return std::nullopt;
    return bytes;
}

Result<std::pair<Descriptor, Descriptor>> connected_pair() {
    std::array<int, 2> ends{};
    if (::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
        return system_error("", "start a compiler");
    return std::pair(Descriptor(ends[0]), Descriptor(ends[1]));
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
    Descriptor socket;
    int parent;
    std::uint64_t inherited_memory;

    void die_with_parent() const {
        ::prctl(PR_SET_PDEATHSIG, SIGKILL);
        if (::getppid() != parent) ::_exit(parent_gone);
    }

    [[nodiscard]] bool reply(std::string_view bytes) const {
        rusage usage{};
        ::getrusage(RUSAGE_SELF, &usage);
        const std::uint64_t peak = static_cast<std::uint64_t>(usage.ru_maxrss) * 1024;
        return send_message(socket, {bytes.size(), beyond(peak, inherited_memory), ::getpid()}, bytes);
    }

    /// Returns in both processes. Only the raw system call can make a sibling, and it is safe here because the one
    /// other thread is asleep and holds no lock.
    bool copy_self() {
        Descriptor other = DescriptorMessage::receive(socket);
        if (!other || ::syscall(SYS_clone, CLONE_PARENT | SIGCHLD, 0, 0, 0, 0) != 0) return true;
        die_with_parent();
        socket = std::move(other);
        return reply({});
    }

    bool answer_next() {
        MessageHeader header{};
        if (!read_exactly(socket, &header, sizeof header)) return false;
        if (header.size == copy_order) return copy_self();
        const auto request = read_body(socket, header);
        const auto notify = [&](std::string_view note) { send_message(socket, {note.size(), 0, ::getpid(), 1}, note); };
        return request && reply(handler(*request, notify));
    }
};

void* serve(void* argument) {
    Service& service = *static_cast<Service*>(argument);
    std::vector<std::uintptr_t> signal_stack(16384, reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0)));
    const stack_t alternate{signal_stack.data(), 0, signal_stack.size() * sizeof(std::uintptr_t)};
    ::sigaltstack(&alternate, nullptr);
    struct sigaction action {};
    action.sa_sigaction = on_fault;
    action.sa_flags = static_cast<int>(SA_SIGINFO | SA_ONSTACK | SA_RESETHAND);
    ::sigaction(SIGSEGV, &action, nullptr);
    std::set_new_handler([] { ::_exit(out_of_memory); });

    while (service.answer_next()) {
    }
    ::_exit(parent_gone);
}

[[noreturn]] void become_worker(Service service) {
    service.die_with_parent();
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
    auto ends = connected_pair();
    if (!ends) return ends.error();
    const int parent = ::getpid();
    const std::uint64_t inherited_memory = resident_bytes(parent);
    const int id = ::fork();
    if (id < 0) return system_error("", "start a compiler");
    if (id == 0) {
        ends->first.close();
        become_worker({handler, std::move(ends->second), parent, inherited_memory});
    }
    return WorkerProcess(id, std::move(ends->first), inherited_memory);
}

Result<WorkerProcess> WorkerProcess::copy() const {
    auto ends = connected_pair();
    if (!ends) return ends.error();
    if (!send_message(socket_, {copy_order, 0, 0}) || !DescriptorMessage::send(socket_, ends->second))
        return system_error("", "start a compiler");
    return WorkerProcess(0, std::move(ends->first), inherited_memory_);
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

void WorkerProcess::send(std::string_view request) const { send_message(socket_, {request.size(), 0, 0}, request); }

std::optional<WorkerProcess::Reply> WorkerProcess::receive() {
    MessageHeader header{};
    auto bytes = read_exactly(socket_, &header, sizeof header) ? read_body(socket_, header) : std::nullopt;
    if (!bytes) return std::nullopt;
    id_ = static_cast<int>(header.process);
    return Reply{std::move(*bytes), header.is_note != 0, header.peak_memory};
}

std::uint64_t WorkerProcess::memory_in_use() const { return beyond(resident_bytes(id_), inherited_memory_); }

void WorkerProcess::kill() const {
    if (id_ != 0) ::kill(id_, SIGKILL);
}

std::string WorkerProcess::cause_of_death() {
    if (id_ == 0) return "could not be started";
    const int status = collect(std::exchange(id_, 0));
    if (WIFSIGNALED(status)) {
        if (WTERMSIG(status) == SIGKILL) return "was killed, perhaps because the system ran out of memory";
        return concat("crashed (", ::strsignal(WTERMSIG(status)), ')');  // NOLINT(concurrency-mt-unsafe): one thread
    }
    switch (WEXITSTATUS(status)) {
        case no_stack:
            return concat("could not start a thread with a stack of ", stack_bytes >> 20, " MiB; see `ulimit -u -v`");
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
