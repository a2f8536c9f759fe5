// Running programs, and timing contenders in alternation.
#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "results.hpp"

namespace shaderc_cook::benchmark {

using CommandLine = std::vector<std::string>;

inline CommandLine with(CommandLine command, const CommandLine& more) {
    command.insert(command.end(), more.begin(), more.end());
    return command;
}

/// Starts a program whose output is appended to `folder`/../log. Returns its process id.
int start(const CommandLine& command, const std::filesystem::path& folder);

/// A program that runs until this ends.
class Background {
public:
    Background(const CommandLine& command, const std::filesystem::path& folder) : id_(start(command, folder)) {}
    Background(const Background&) = delete;
    Background& operator=(const Background&) = delete;
    ~Background();

private:
    int id_;
};

/// Runs `jobs` at a time, and throws if one fails.
void run_all(const std::vector<CommandLine>& commands, const std::filesystem::path& folder, unsigned jobs = 1);

/// Runs one program, and gives its first thread's share of the processor time that it and its children took.
double main_thread_share_of(const CommandLine& command, const std::filesystem::path& folder);

struct Contender {
    std::string name;
    std::function<void()> prepare;  ///< Only `run` is timed.
    std::function<void()> run;
    std::function<void()> check;
};

/// One untimed round, which also samples the memory of all child processes together, and then `rounds` timed ones.
/// With no timed rounds, that first one gives the time too.
std::vector<Measurement> race(const std::string& row, const std::vector<Contender>& contenders, unsigned rounds);

/// The resident memory of this process's descendants. Pages that they share count in each.
std::uint64_t descendants_memory();

}  // namespace shaderc_cook::benchmark
