#include <csignal>
#include <cstring>
#include <vector>

#include <pthread.h>
#include <sys/resource.h>
#include <unistd.h>

#include "platform/posix/unix_flavour.hpp"
#include "platform/worker_system.hpp"
#include "runtime/strings.hpp"

namespace shaderc_cook {
namespace {

/// The lowest word of the signal stack holds the top of the thread's stack: a handler has no other argument.
void on_fault(int /*signal*/, siginfo_t* fault, void* /*context*/) {
    stack_t signal_stack{};
    ::sigaltstack(nullptr, &signal_stack);
    const std::uintptr_t depth =
        *static_cast<std::uintptr_t*>(signal_stack.ss_sp) - reinterpret_cast<std::uintptr_t>(fault->si_addr);
    if (depth > worker_stack_bytes / 2 && depth < worker_stack_bytes + (1U << 20)) ::_exit(stack_overflow);
}

void* work_under_guard(void* work) {
    std::vector<std::uintptr_t> signal_stack(16384, reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0)));
    stack_t alternate{};
    alternate.ss_sp = signal_stack.data();
    alternate.ss_size = signal_stack.size() * sizeof(std::uintptr_t);
    ::sigaltstack(&alternate, nullptr);
    struct sigaction action{};
    action.sa_sigaction = on_fault;
    action.sa_flags = static_cast<int>(SA_SIGINFO | SA_ONSTACK | SA_RESETHAND);
    for (const int signal : {SIGSEGV, SIGBUS}) ::sigaction(signal, &action, nullptr);
    (*static_cast<std::function<void()>*>(work))();
    ::_exit(tool_gone);
}

}  // namespace

std::optional<std::string> describe_crash(std::int64_t /*exit_status*/, int signal) {
    if (signal == 0) return std::nullopt;
    if (signal == SIGKILL) return "was killed, perhaps because the system ran out of memory";
    return concat("crashed (", ::strsignal(signal), ')');  // NOLINT(concurrency-mt-unsafe): one thread
}

void run_as_worker(const std::function<void()>& work) {
    die_with_parent();
    const rlimit no_core_file{0, 0};
    ::setrlimit(RLIMIT_CORE, &no_core_file);
    pthread_attr_t attributes;
    ::pthread_attr_init(&attributes);
    ::pthread_attr_setstacksize(&attributes, worker_stack_bytes);
    ::pthread_attr_setguardsize(&attributes, 1U << 19);
    pthread_t thread{};
    std::function<void()> argument = work;
    if (::pthread_create(&thread, &attributes, work_under_guard, &argument) == 0) ::pthread_join(thread, nullptr);
    ::_exit(no_stack);
}

}  // namespace shaderc_cook
