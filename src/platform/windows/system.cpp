#include "platform/system.hpp"

#include <uv.h>
// These need windows.h, which uv.h brings.
#include <shellapi.h>

#include "platform/files.hpp"
#include "platform/machine.hpp"
#include "platform/paths.hpp"
#include "runtime/strings.hpp"

namespace shaderc_cook {
namespace {

std::wstring wide(std::string_view text) {
    std::wstring units(text.size(), L'\0');
    const int size = static_cast<int>(text.size());
    units.resize(static_cast<std::size_t>(::MultiByteToWideChar(CP_UTF8, 0, text.data(), size, units.data(), size)));
    return units;
}

std::string narrow(std::wstring_view units) {
    std::string text(3 * units.size(), '\0');
    text.resize(
        static_cast<std::size_t>(::WideCharToMultiByte(CP_UTF8, 0, units.data(), static_cast<int>(units.size()),
                                                       text.data(), static_cast<int>(text.size()), nullptr, nullptr)));
    return text;
}

SystemError last_error() { return {uv_translate_sys_error(static_cast<int>(::GetLastError()))}; }

using Handle = std::unique_ptr<void, decltype(&::CloseHandle)>;

/// Null after an error. It keeps nobody else from the file.
Handle open_handle(const std::string& path, DWORD access) {
    HANDLE file =
        ::CreateFileW(wide(native_path(path)).c_str(), access, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE,
                      nullptr, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, nullptr);
    return {file == INVALID_HANDLE_VALUE ? nullptr : file, ::CloseHandle};
}

HANDLE handle_of(StandardStream stream) {
    return ::GetStdHandle(stream == StandardStream::output ? STD_OUTPUT_HANDLE : STD_ERROR_HANDLE);
}

}  // namespace

/// A long path needs a prefix, which also turns off the working out of slashes and dots.
std::string native_path(const std::string& path) {
    constexpr std::size_t longest_folder = MAX_PATH - 12;
    const bool is_long = path.size() >= longest_folder && is_absolute(path);
    std::string native = is_long ? clean_path(path) : path;
    if (is_long) native = native.starts_with("//") ? "//?/UNC" + native.substr(1) : "//?/" + native;
    std::replace(native.begin(), native.end(), '/', '\\');
    return native;
}

bool is_name_of_stream(const std::string& path) {
    const std::string name = lower_case(file_name_of(path));
    return name == "nul" || name == "con" || path.starts_with("//./pipe/");
}

/// NTFS and ReFS, the two that keep a journal of changes, are also the two that keep their times.
bool file_system_keeps_change_times(const std::string& path) {
    const Handle file = open_handle(path, 0);
    DWORD features = 0;
    return file &&
           ::GetVolumeInformationByHandleW(file.get(), nullptr, 0, nullptr, nullptr, &features, nullptr, 0) != 0 &&
           (features & FILE_SUPPORTS_USN_JOURNAL) != 0;
}

std::int64_t coarse_clock_now() {
    constexpr std::int64_t ticks_before_1970 = 116'444'736'000'000'000;
    FILETIME now{};
    ::GetSystemTimeAsFileTime(&now);
    return ((std::int64_t{now.dwHighDateTime} << 32 | now.dwLowDateTime) - ticks_before_1970) * 100;
}

SystemResult<void> set_times_to_now(const std::string& path) {
    FILETIME now{};
    ::GetSystemTimeAsFileTime(&now);
    const Handle file = open_handle(path, FILE_WRITE_ATTRIBUTES);
    if (!file || ::SetFileTime(file.get(), nullptr, &now, &now) == 0) return last_error();
    return {};
}

bool is_in_use_error(SystemError error) {
    return error.code == UV_EBUSY || error.code == UV_EPERM || error.code == UV_EACCES;
}

SystemResult<void> check_replaceable(const std::string& path) {
    HANDLE alone = ::CreateFileW(wide(native_path(path)).c_str(), DELETE, 0, nullptr, OPEN_EXISTING, 0, nullptr);
    if (alone == INVALID_HANDLE_VALUE)
        return ::GetLastError() == ERROR_FILE_NOT_FOUND ? SystemResult<void>{} : last_error();
    ::CloseHandle(alone);
    return {};
}

/// A folder cannot be locked, so a mutex is named after it. That leaves no file behind, and is freed by a kill.
SystemResult<std::shared_ptr<void>> lock_folder(const std::string& path, const std::function<void()>& on_long_wait) {
    const FileStamp stamp = stamp_of(path);
    if (stamp.kind != FileKind::folder) return SystemError{stamp.kind == FileKind::missing ? UV_ENOENT : UV_ENOTDIR};
    // With no list of who may use it, every account may, as when a build service and a user share a folder.
    SECURITY_DESCRIPTOR anyone{};
    ::InitializeSecurityDescriptor(&anyone, SECURITY_DESCRIPTOR_REVISION);
    ::SetSecurityDescriptorDacl(&anyone, TRUE, nullptr, FALSE);
    SECURITY_ATTRIBUTES attributes{sizeof attributes, &anyone, FALSE};
    const std::wstring name = wide(concat("Global\\shaderc-cook-", stamp.id.device, '-', stamp.id.inode));
    HANDLE mutex = ::CreateMutexW(&attributes, FALSE, name.c_str());
    if (mutex == nullptr) return last_error();
    if (::WaitForSingleObject(mutex, 1000) == WAIT_TIMEOUT) {
        on_long_wait();
        ::WaitForSingleObject(mutex, INFINITE);
    }
    return std::shared_ptr<void>(mutex, [](HANDLE held) {
        ::ReleaseMutex(held);
        ::CloseHandle(held);
    });
}

bool lock_byte(const Descriptor& file, std::uint32_t offset, bool may_wait) {
    OVERLAPPED place{};
    place.Offset = offset;
    const DWORD mode = LOCKFILE_EXCLUSIVE_LOCK | (may_wait ? 0 : LOCKFILE_FAIL_IMMEDIATELY);
    return ::LockFileEx(uv_get_osfhandle(file.number()), mode, 0, 1, 0, &place) != 0;
}

bool system_checks_certificates() {
    return ::GetProcAddress(::GetModuleHandleW(L"ntdll.dll"), "wine_get_version") == nullptr;
}

std::string unicode_lower_case(const std::string& text) {
    std::wstring units = wide(text);
    const int size = static_cast<int>(units.size());
    ::LCMapStringW(LOCALE_INVARIANT, LCMAP_LOWERCASE, units.data(), size, units.data(), size);
    return narrow(units);
}

std::optional<unsigned> cores_allowed() { return std::nullopt; }

void hurry_thread(std::thread& /*thread*/) {}

/// Ninja and Make tell files apart by their spelling, and everything else writes a drive's letter in upper case.
std::string alias_of(const std::string& path, std::string_view /*working_folder*/) {
    const std::string_view root = root_of(path);
    return lower_case(root) + path.substr(root.size());
}

unsigned spare_descriptors(unsigned wanted) { return wanted; }

bool standard_error_is_terminal() {
    HANDLE console = handle_of(StandardStream::error);
    DWORD mode = 0;
    return ::GetConsoleMode(console, &mode) != 0 &&
           ::SetConsoleMode(console, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING) != 0;
}

SystemResult<void> write_to(StandardStream stream, std::string_view text) {
    HANDLE handle = handle_of(stream);
    DWORD count = 0;
    if (::GetConsoleMode(handle, &count) != 0) {  // A console would read bytes in its own code page.
        const std::wstring units = wide(text);
        if (::WriteConsoleW(handle, units.data(), static_cast<DWORD>(units.size()), &count, nullptr) == 0)
            return last_error();
        return {};
    }
    for (; !text.empty(); text.remove_prefix(count)) {
        if (::WriteFile(handle, text.data(), static_cast<DWORD>(text.size()), &count, nullptr) == 0)
            return last_error();
    }
    return {};
}

std::vector<std::string> command_line(int /*argc*/, char** /*argv*/) {
    int count = 0;
    wchar_t** words = ::CommandLineToArgvW(::GetCommandLineW(), &count);
    std::vector<std::string> arguments;
    for (int i = 1; i < count; ++i) arguments.push_back(narrow(words[i]));
    ::LocalFree(static_cast<void*>(words));
    return arguments;
}

void prepare_process() {
    ::SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX | SEM_NOOPENFILEERRORBOX);
    // Workers are born into this job, and the system kills them when its one handle closes with this process. libuv's
    // own job takes a worker only after it has started, which is too late if the tool is killed in between.
    HANDLE job = ::CreateJobObjectW(nullptr, nullptr);
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits{};
    limits.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE;
    ::SetInformationJobObject(job, JobObjectExtendedLimitInformation, &limits, sizeof limits);
    ::AssignProcessToJobObject(job, ::GetCurrentProcess());
}

}  // namespace shaderc_cook
