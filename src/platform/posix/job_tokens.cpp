#include "platform/job_tokens.hpp"

#include <array>
#include <atomic>
#include <csignal>
#include <string_view>
#include <tuple>

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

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

bool are_one_pipe(const std::string& reading, const std::string& writing) {
    struct stat one {};
    struct stat other {};
    return ::stat(reading.c_str(), &one) == 0 && ::stat(writing.c_str(), &other) == 0 && S_ISFIFO(one.st_mode) &&
           one.st_dev == other.st_dev && one.st_ino == other.st_ino;
}

/// "fifo:PATH", or two inherited descriptors. Those must stay blocking for Make's other children, so the pipe is opened
/// anew, which only Linux can do.
std::string pipe_named_by(const std::string& address) {
    constexpr std::string_view fifo = "fifo:";
    const bool is_fifo = address.starts_with(fifo);
    const std::size_t comma = address.find(',');
    if (!is_fifo && comma == std::string::npos) return {};
    std::string reading = is_fifo ? address.substr(fifo.size()) : "/proc/self/fd/" + address.substr(0, comma);
    if (!are_one_pipe(reading, is_fifo ? reading : "/proc/self/fd/" + address.substr(comma + 1))) return {};
    return reading;
}

}  // namespace

bool open_job_tokens(const std::string& address) {
    token_pipe = ::open(pipe_named_by(address).c_str(), O_RDWR | O_NONBLOCK | O_CLOEXEC);
    if (token_pipe < 0) return false;
    for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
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
