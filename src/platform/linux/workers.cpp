#include <array>
#include <csignal>
#include <cstdlib>
#include <cstring>

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

#include "platform/posix/unix_flavour.hpp"
#include "platform/worker_system.hpp"
#include "runtime/strings.hpp"

namespace shaderc_cook {

/// It leads to the running build even after that has been replaced on disk.
std::string worker_executable() { return "/proc/self/exe"; }

std::uint64_t resident_bytes(int process) {
    const Descriptor file(::open(concat("/proc/", process, "/statm").c_str(), O_RDONLY | O_CLOEXEC));
    std::array<char, 128> text{};
    if (!file || ::read(file.number(), text.data(), text.size() - 1) <= 0) return 0;
    const char* resident_pages = std::strchr(text.data(), ' ');
    if (resident_pages == nullptr) return 0;
    return std::strtoull(resident_pages, nullptr, 10) * static_cast<std::uint64_t>(::getpagesize());
}

std::uint64_t own_peak_resident_bytes() {
    rusage usage{};
    ::getrusage(RUSAGE_SELF, &usage);
    return static_cast<std::uint64_t>(usage.ru_maxrss) * 1024;
}

void die_with_parent() {
    ::prctl(PR_SET_PDEATHSIG, SIGKILL);
    ::prctl(PR_SET_NAME, "shaderc-cook");  // Or `top` would call it "exe".
}

}  // namespace shaderc_cook
