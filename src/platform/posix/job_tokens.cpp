#include "platform/job_tokens.hpp"

#include <array>
#include <atomic>
#include <charconv>
#include <csignal>
#include <optional>
#include <string_view>
#include <tuple>

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "runtime/strings.hpp"

namespace shaderc_cook {
namespace {

int token_pipe = -1;

/// One more than each token's byte, so that 0 is none.
std::array<std::atomic<int>, most_job_tokens> held_tokens;

void return_tokens_and_die(int signal) {
    for (std::size_t place = 0; place < most_job_tokens; ++place) return_job_token(place);
    std::signal(signal, SIG_DFL);
    std::raise(signal);
}

/// The pipe that this descriptor is an end of, if it is open for that direction.
std::optional<ino_t> pipe_behind(std::string_view digits, int wrong_mode) {
    int number = -1;
    std::from_chars(digits.data(), digits.data() + digits.size(), number);
    struct stat status{};
    if (::fstat(number, &status) != 0 || !S_ISFIFO(status.st_mode) ||
        (::fcntl(number, F_GETFL) & O_ACCMODE) == wrong_mode)
        return std::nullopt;
    return status.st_ino;
}

/// "fifo:PATH", or two inherited descriptors. Those must stay blocking for Make's other children, so the pipe is opened
/// anew, which only Linux can do.
std::string pipe_named_by(const std::string& address) {
    if (constexpr std::string_view fifo = "fifo:"; address.starts_with(fifo)) {
        const std::string path = address.substr(fifo.size());
        struct stat status{};
        return ::stat(path.c_str(), &status) == 0 && S_ISFIFO(status.st_mode) ? path : "";
    }
    const std::vector<std::string_view> ends = split(address, ',');
    const auto reading = ends.size() == 2 ? pipe_behind(ends[0], O_WRONLY) : std::nullopt;
    return reading && reading == pipe_behind(ends[1], O_RDONLY) ? concat("/proc/self/fd/", ends[0]) : "";
}

}  // namespace

bool open_job_tokens(const std::string& address) {
    token_pipe = ::open(pipe_named_by(address).c_str(), O_RDWR | O_NONBLOCK | O_CLOEXEC);
    if (token_pipe < 0) return false;
    for (const int signal : {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGXCPU}) {
        if (std::signal(signal, return_tokens_and_die) == SIG_IGN) std::signal(signal, SIG_IGN);
    }
    return true;
}

bool take_job_token(std::size_t place) {
    unsigned char token = 0;
    if (::read(token_pipe, &token, 1) != 1) return false;
    held_tokens[place] = token + 1;
    return true;
}

void return_job_token(std::size_t place) {
    const int held = held_tokens[place].exchange(0);
    const auto token = static_cast<unsigned char>(held - 1);
    if (held != 0) std::ignore = ::write(token_pipe, &token, 1);
}

}  // namespace shaderc_cook
