#include <csignal>
#include <cstdlib>

#include "platform/paths.hpp"
#include "platform/worker_system.hpp"
#include "shaderc_cook/stable_hash.hpp"
// This needs windows.h, which the headers above bring.
#include <psapi.h>

namespace shaderc_cook {
namespace {

constexpr UINT aborted = 0x40000015;  // STATUS_FATAL_APP_EXIT

PROCESS_MEMORY_COUNTERS memory_of(HANDLE process) {
    PROCESS_MEMORY_COUNTERS counters{};
    ::GetProcessMemoryInfo(process, &counters, sizeof counters);
    return counters;
}

/// Ends the process before Windows can offer a debugger or a report.
LONG WINAPI end_quietly(EXCEPTION_POINTERS* crash) {
    const DWORD code = crash->ExceptionRecord->ExceptionCode;
    ::TerminateProcess(::GetCurrentProcess(), code == EXCEPTION_STACK_OVERFLOW ? DWORD{stack_overflow} : code);
    return EXCEPTION_EXECUTE_HANDLER;
}

/// Runs before the stack is unwound, for which an overflow leaves no room.
LONG WINAPI catch_overflow(EXCEPTION_POINTERS* crash) {
    return crash->ExceptionRecord->ExceptionCode == EXCEPTION_STACK_OVERFLOW ? end_quietly(crash)
                                                                             : EXCEPTION_CONTINUE_SEARCH;
}

DWORD WINAPI work_under_guard(void* work) {
    ULONG room_for_the_handler = 65536;
    ::SetThreadStackGuarantee(&room_for_the_handler);
    (*static_cast<std::function<void()>*>(work))();
    std::_Exit(tool_gone);
}

}  // namespace

std::string worker_executable() { return executable_path(); }

std::uint64_t resident_bytes(int process) {
    HANDLE handle = ::OpenProcess(PROCESS_QUERY_LIMITED_INFORMATION, FALSE, static_cast<DWORD>(process));
    if (handle == nullptr) return 0;
    const std::uint64_t bytes = memory_of(handle).WorkingSetSize;
    ::CloseHandle(handle);
    return bytes;
}

std::uint64_t own_peak_resident_bytes() { return memory_of(::GetCurrentProcess()).PeakWorkingSetSize; }

std::optional<std::string> describe_crash(std::int64_t exit_status, int /*signal*/) {
    const auto code = static_cast<std::uint32_t>(exit_status);
    if (code == aborted) return "crashed (Aborted)";
    if (code < 0x80000000) return std::nullopt;
    return "crashed (exception 0x" + to_hex(code).substr(8) + ')';
}

void run_as_worker(const std::function<void()>& work) {
    ::SetConsoleCtrlHandler(nullptr, TRUE);  // Ctrl+C is for the tool, which would otherwise blame a stage.
    ::SetUnhandledExceptionFilter(end_quietly);
    ::AddVectoredExceptionHandler(0, catch_overflow);
    ::_set_error_mode(_OUT_TO_STDERR);
    std::signal(SIGABRT, [](int /*signal*/) { ::TerminateProcess(::GetCurrentProcess(), aborted); });
    std::function<void()> argument = work;
    HANDLE thread = ::CreateThread(nullptr, worker_stack_bytes, work_under_guard, &argument,
                                   STACK_SIZE_PARAM_IS_A_RESERVATION, nullptr);
    if (thread != nullptr) ::WaitForSingleObject(thread, INFINITE);
    std::_Exit(no_stack);
}

}  // namespace shaderc_cook
