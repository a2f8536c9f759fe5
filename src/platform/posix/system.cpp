// What Linux and macOS do alike.
#include "platform/system.hpp"

#include <cerrno>
#include <chrono>
#include <clocale>
#include <csignal>
#include <cwctype>

#include <fcntl.h>
#include <sys/file.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>
#include <utf8.h>

#include "platform/machine.hpp"
#include "platform/posix/unix_flavour.hpp"

#ifdef __APPLE__
#include <xlocale.h>
#endif

namespace shaderc_cook {

bool is_name_of_stream(const std::string& path) {
    return path.starts_with("/dev/std") || path.starts_with("/dev/fd/") || path.starts_with("/proc/self/fd/");
}

SystemResult<void> set_times_to_now(const std::string& path) {
    if (::utimensat(AT_FDCWD, path.c_str(), nullptr, 0) != 0) return SystemError{-errno};
    return {};
}

bool is_in_use_error(SystemError /*error*/) { return false; }

SystemResult<void> check_replaceable(const std::string& /*path*/) { return {}; }

SystemResult<std::shared_ptr<void>> lock_folder(const std::string& path, const std::function<void()>& on_long_wait) {
    auto opened = Descriptor::open(path, O_RDONLY | O_DIRECTORY);
    if (!opened) return opened.error();
    const auto folder = std::make_shared<Descriptor>(std::move(*opened));
    // flock has no time-out, so the first second is spent trying. Nearly every wait is for one small write.
    const auto patience_ends = std::chrono::steady_clock::now() + std::chrono::seconds(1);
    for (int mode = LOCK_EX | LOCK_NB; ::flock(folder->number(), mode) != 0;) {
        if (errno != EWOULDBLOCK && errno != EINTR) return SystemError{-errno};
        std::this_thread::sleep_for(std::chrono::microseconds(100));
        if (mode == LOCK_EX || std::chrono::steady_clock::now() < patience_ends) continue;
        on_long_wait();
        mode = LOCK_EX;
    }
    return {folder};
}

bool system_checks_certificates() { return true; }

bool lock_byte(const Descriptor& file, std::uint32_t offset, bool may_wait) {
    struct flock range{};
    range.l_type = F_WRLCK;
    range.l_whence = SEEK_SET;
    range.l_start = offset;
    range.l_len = 1;
    while (::fcntl(file.number(), may_wait ? F_SETLKW : F_SETLK, &range) != 0) {
        if (errno != EINTR) return false;
    }
    return true;
}

std::string unicode_lower_case(const std::string& text) {
    static auto* const unicode = ::newlocale(LC_CTYPE_MASK, unicode_locale, nullptr);
    if (unicode == nullptr || !utf8::is_valid(text)) return text;
    std::u32string letters = utf8::utf8to32(text);
    for (char32_t& letter : letters) letter = static_cast<char32_t>(::towlower_l(static_cast<wint_t>(letter), unicode));
    return utf8::utf32to8(letters);
}

unsigned spare_descriptors(unsigned wanted) {
    rlimit limit{};
    if (::getrlimit(RLIMIT_NOFILE, &limit) != 0) return wanted;
    unsigned spare = 0;
    for (rlim_t number = 0; number < limit.rlim_cur && spare < wanted; ++number) {
        if (::fcntl(static_cast<int>(number), F_GETFD) < 0) ++spare;
    }
    return spare;
}

bool standard_error_is_terminal() { return ::isatty(STDERR_FILENO) == 1; }

void prepare_process() {
    for (const int number : {SIGPIPE, SIGXFSZ}) std::signal(number, SIG_IGN);
    std::signal(SIGCHLD, SIG_DFL);  // Ignored, it would discard how a worker ended.
    // Otherwise the next file opened would take the stream's number. Read-only, so that writing to it still fails.
    for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
        if (::fcntl(stream, F_GETFD) < 0) ::open("/dev/null", O_RDONLY);
    }
}

SystemResult<void> write_to(StandardStream stream, std::string_view text) {
    Descriptor borrowed(static_cast<int>(stream));
    const auto written = borrowed.write_all(text);
    borrowed.release();
    return written;
}

std::vector<std::string> command_line(int argc, char** argv) { return {argv + 1, argv + argc}; }

}  // namespace shaderc_cook
