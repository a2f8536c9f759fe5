#include "support/sandbox.hpp"

#include <csignal>
#include <cstdlib>
#include <fstream>
#include <sstream>
#include <stdexcept>

#include <spawn.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

namespace shaderc_cook::test {
namespace fs = std::filesystem;
namespace {

int spawn(const Arguments& command, const fs::path& folder, int out, int err) {
    std::vector<char*> argv;
    for (const std::string& argument : command) argv.push_back(const_cast<char*>(argument.c_str()));
    argv.push_back(nullptr);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addchdir_np(&actions, folder.c_str());
    posix_spawn_file_actions_adddup2(&actions, out, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, err, STDERR_FILENO);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    sigset_t interrupt;
    sigemptyset(&interrupt);
    sigaddset(&interrupt, SIGINT);  // A shell has its background jobs ignore it.
    posix_spawnattr_setsigdefault(&attributes, &interrupt);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGDEF);
    pid_t id = 0;
    const int error = posix_spawnp(&id, argv[0], &actions, &attributes, argv.data(), environ);
    posix_spawn_file_actions_destroy(&actions);
    posix_spawnattr_destroy(&attributes);
    if (error != 0) throw std::system_error(error, std::generic_category(), command[0]);
    return id;
}

template <class Describe>
std::map<std::string, std::string> describe_files(const fs::path& folder, Describe describe) {
    std::map<std::string, std::string> files;
    if (!fs::exists(folder)) return files;
    for (auto entry = fs::recursive_directory_iterator(folder); entry != fs::recursive_directory_iterator(); ++entry) {
        if (entry->path().filename() == ".shaderc-cook") entry.disable_recursion_pending();
        if (entry->is_regular_file()) files[entry->path().lexically_relative(folder)] = describe(entry->path());
    }
    return files;
}

}  // namespace

std::ostream& operator<<(std::ostream& stream, const Finished& finished) {
    return stream << "exit status " << finished.status << '\n' << finished.out << finished.err;
}

std::string read_whole(const fs::path& path) {
    const std::ifstream file(path, std::ios::binary);
    if (!file) throw std::runtime_error("cannot read " + path.string());
    std::ostringstream bytes;
    bytes << file.rdbuf();
    return bytes.str();
}

Process::Process(const Arguments& command, const fs::path& folder)
    : out_(memfd_create("out", MFD_CLOEXEC)),
      err_(memfd_create("err", MFD_CLOEXEC)),
      id_(spawn(command, folder, out_, err_)) {}

Process::~Process() {
    if (!has_ended_) {
        kill(-id_, SIGKILL);
        waitpid(id_, nullptr, 0);
    }
    close(out_);
    close(err_);
}

std::string Process::out() const { return read_whole("/proc/self/fd/" + std::to_string(out_)); }

std::string Process::err() const { return read_whole("/proc/self/fd/" + std::to_string(err_)); }

Finished Process::wait() {
    int status = 0;
    waitpid(id_, &status, 0);
    has_ended_ = true;
    return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), out(), err()};
}

Sandbox::Sandbox() {
    std::string pattern = fs::canonical(fs::temp_directory_path()) / "shaderc-cook test-XXXXXX";
    if (mkdtemp(pattern.data()) == nullptr) throw std::system_error(errno, std::generic_category(), pattern);
    root_ = pattern;
}

Sandbox::~Sandbox() {
    std::error_code ignored;
    fs::remove_all(root_, ignored);
}

void Sandbox::write(std::string_view name, std::string_view bytes) const {
    fs::create_directories((root_ / name).parent_path());
    std::ofstream file(root_ / name, std::ios::binary);
    if (!(file << bytes << std::flush)) throw std::runtime_error("cannot write " + std::string(name));
}

void Sandbox::replace(std::string_view name, std::string_view from, std::string_view to) const {
    std::string text = read(name);
    write(name, text.replace(text.find(from), from.size(), to));
}

std::map<std::string, std::string> Sandbox::snapshot(std::string_view folder) const {
    return describe_files(root_ / folder, read_whole);
}

std::map<std::string, std::string> Sandbox::stamps(std::string_view folder) const {
    return describe_files(root_ / folder, [](const fs::path& path) {
        struct stat status {};
        stat(path.c_str(), &status);
        return std::to_string(status.st_ino) + '@' +
               std::to_string(fs::last_write_time(path).time_since_epoch().count());
    });
}

Finished Sandbox::tool(Arguments arguments) const {
    arguments.insert(arguments.begin(), tool_path);
    return run(arguments);
}

Finished Sandbox::cook(const Arguments& arguments) const {
    Finished finished = tool(arguments);
    if (finished.status != 0) throw std::runtime_error("shaderc-cook failed:\n" + finished.out + finished.err);
    return finished;
}

CookedStage Sandbox::cook_stage(const std::string& name, std::string_view source, Arguments options) const {
    write(name, source);
    options.push_back(name);
    cook(options);
    auto stage = load_stage(root_ / (name + ".spv"));
    if (!stage) throw std::runtime_error(to_string(stage.error().diagnostic));
    return std::move(*stage);
}

}  // namespace shaderc_cook::test
