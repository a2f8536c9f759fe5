#include "timing.hpp"

#include <algorithm>
#include <csignal>
#include <fstream>
#include <map>
#include <thread>

#include <fcntl.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "runtime/strings.hpp"

namespace shaderc_cook::benchmark {
namespace {

double milliseconds_for(const Contender& contender) {
    const auto begin = std::chrono::steady_clock::now();
    contender.run();
    return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - begin).count();
}

double with_memory_sampled(const Contender& contender, std::uint64_t& peak) {
    const std::jthread sampler([&](const std::stop_token& stop) {
        for (auto pause = std::chrono::milliseconds(1); !stop.stop_requested();
             pause = std::min(2 * pause, std::chrono::milliseconds(20))) {
            peak = std::max(peak, descendants_memory());
            std::this_thread::sleep_for(pause);
        }
    });
    return milliseconds_for(contender);
}

}  // namespace

int start(const CommandLine& command, const std::filesystem::path& folder) {
    std::vector<char*> argv;
    for (const std::string& argument : command) argv.push_back(const_cast<char*>(argument.c_str()));
    argv.push_back(nullptr);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addchdir_np(&actions, folder.c_str());
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "../log", O_WRONLY | O_CREAT | O_APPEND, 0666);
    posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
    pid_t id = 0;
    const int error = posix_spawnp(&id, argv[0], &actions, nullptr, argv.data(), environ);
    posix_spawn_file_actions_destroy(&actions);
    if (error != 0) throw std::system_error(error, std::generic_category(), command[0]);
    return id;
}

Background::~Background() {
    kill(id_, SIGTERM);
    waitpid(id_, nullptr, 0);
}

void run_all(const std::vector<CommandLine>& commands, const std::filesystem::path& folder, unsigned jobs) {
    std::map<int, const CommandLine*> running;
    for (auto next = commands.begin(); next != commands.end() || !running.empty();) {
        if (next != commands.end() && running.size() < jobs) {
            running[start(*next, folder)] = &*next;
            ++next;
            continue;
        }
        int status = 0;
        const auto ended = running.extract(wait(&status));
        if (ended.empty() || status != 0) {
            throw std::runtime_error(concat(ended.empty() ? "a program" : ended.mapped()->front(), " failed; see ",
                                            (folder.parent_path() / "log").native()));
        }
    }
}

double main_thread_share_of(const CommandLine& command, const std::filesystem::path& folder) {
    const int id = start(command, folder);
    siginfo_t ended{};
    waitid(P_PID, static_cast<id_t>(id), &ended, WEXITED | WNOWAIT);  // Its entry in /proc stays until it is collected.
    double nanoseconds = 0;
    std::ifstream(concat("/proc/", id, "/schedstat")) >> nanoseconds;
    int status = 0;
    rusage usage{};
    if (wait4(id, &status, 0, &usage) != id || status != 0) throw std::runtime_error(command[0] + " failed");
    const auto nanoseconds_in = [](const timeval& time) {
        return static_cast<double>(time.tv_sec * 1'000'000 + time.tv_usec) * 1e3;
    };
    return nanoseconds / (nanoseconds_in(usage.ru_utime) + nanoseconds_in(usage.ru_stime));
}

std::uint64_t descendants_memory() {
    std::map<std::string, std::pair<std::string, std::uint64_t>> parent_and_pages;
    for (const auto& entry : std::filesystem::directory_iterator("/proc")) {
        std::string line;
        if (!is_digit(entry.path().filename().native()[0]) || !std::getline(std::ifstream(entry.path() / "stat"), line))
            continue;
        const auto columns = split(std::string_view(line).substr(line.rfind(')') + 2), ' ');
        parent_and_pages[entry.path().filename()] = {std::string(columns.at(1)),
                                                     std::stoull(std::string(columns.at(21)))};
    }
    const std::string self = concat(getpid());
    std::uint64_t pages = 0;
    for (const auto& [id, process] : parent_and_pages) {
        auto ancestor = parent_and_pages.find(process.first);
        while (ancestor != parent_and_pages.end() && ancestor->first != self)
            ancestor = parent_and_pages.find(ancestor->second.first);
        if (ancestor != parent_and_pages.end()) pages += process.second;
    }
    return pages * static_cast<std::uint64_t>(getpagesize());
}

std::vector<Measurement> race(const std::string& row, const std::vector<Contender>& contenders, unsigned rounds) {
    std::vector<std::vector<double>> times(contenders.size());
    std::vector<std::uint64_t> peaks(contenders.size());
    for (unsigned round = 0; round <= rounds; ++round) {
        for (std::size_t i = 0; i < contenders.size(); ++i) {
            if (contenders[i].prepare) contenders[i].prepare();
            const double time =
                round == 0 ? with_memory_sampled(contenders[i], peaks[i]) : milliseconds_for(contenders[i]);
            if (round != 0 || rounds == 0) times[i].push_back(time);
            if (contenders[i].check) contenders[i].check();
        }
    }
    std::vector<Measurement> measurements;
    for (std::size_t i = 0; i < contenders.size(); ++i) {
        std::sort(times[i].begin(), times[i].end());
        const double median = (times[i][times[i].size() / 2] + times[i][(times[i].size() - 1) / 2]) / 2;
        // Sampling cannot catch the peak of a run that is over in a few milliseconds.
        measurements.push_back({row, contenders[i].name, median, static_cast<std::uint32_t>(times[i].size()),
                                median < 50 ? 0 : static_cast<std::uint32_t>(peaks[i] >> 20)});
    }
    return measurements;
}

}  // namespace shaderc_cook::benchmark
