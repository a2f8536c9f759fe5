// The process's surroundings: cores, environment and terminal.
#pragma once

#include <cstddef>
#include <functional>
#include <future>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

#include "platform/descriptor.hpp"

namespace shaderc_cook {

/// The cores that the affinity mask and a container's CPU quota leave to this process.
unsigned usable_cores();

std::uint32_t own_process_id();

/// How many more files this process can open, counted no further than `wanted`.
unsigned spare_descriptors(unsigned wanted);

/// Empty if unset.
std::string environment_variable(const char* name);

/// True only for one that understands colour codes.
bool standard_error_is_terminal();

enum class StandardStream : std::uint8_t { output = 1, error = 2 };

/// Takes UTF-8, and changes no line ends.
SystemResult<void> write_to(StandardStream stream, std::string_view text);

/// In UTF-8 on Windows, and without the program's name.
std::vector<std::string> command_line(int argc, char** argv);

/// Undoes what the parent may have left amiss: closed standard streams and ignored signals. Also turns a closed pipe
/// and an oversized file from fatal signals into failed writes, which get a message. Call it first.
void prepare_process();

/// Calls `work(i)` for each i below `count`, on at most `threads` threads. All have ended when it returns.
void parallel_for(std::size_t count, unsigned threads, const std::function<void(std::size_t)>& work);

/// Does some work on a thread that starts at once, on another core. The destructor waits for it.
class Helper {
public:
    explicit Helper(std::function<void()> work);
    Helper(const Helper&) = delete;
    Helper& operator=(const Helper&) = delete;
    ~Helper();

    /// False if the system had no thread to give, so that the work is not done; and after `finish`.
    [[nodiscard]] bool has_started() const { return outcome_.valid(); }

    /// Waits for the work, and passes on its exception.
    void finish();

private:
    std::mutex placing_;  ///< Keeps the thread alive until it is moved: the id of an ended one would mean the caller.
    std::future<void> outcome_;
    std::thread thread_;
};

}  // namespace shaderc_cook
