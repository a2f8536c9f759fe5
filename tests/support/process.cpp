#include <array>
#include <stdexcept>

#include <uv.h>
#ifdef _WIN32
#include <tlhelp32.h>
#endif

#include "platform/descriptor.hpp"
#include "runtime/strings.hpp"
#include "support/sandbox.hpp"

namespace shaderc_cook::test {
namespace {

std::vector<char*> as_c_list(Arguments& words) {
    std::vector<char*> list;
    list.reserve(words.size() + 1);
    for (std::string& word : words) list.push_back(word.data());
    list.push_back(nullptr);
    return list;
}

Arguments environment_with(Arguments variables) {
    uv_env_item_t* inherited = nullptr;
    int count = 0;
    uv_os_environ(&inherited, &count);
    for (const uv_env_item_t& item : std::span(inherited, static_cast<std::size_t>(count))) {
        const std::string start = std::string(item.name) + '=';
        const auto sets_it = [&](const std::string& variable) { return variable.starts_with(start); };
        if (std::ranges::none_of(variables, sets_it)) variables.push_back(start + item.value);
    }
    uv_os_free_environ(inherited, count);
    return variables;
}

}  // namespace

struct Process::State {
    Sandbox logs;
    uv_loop_t loop{};
    uv_process_t process{};
    std::optional<int> status;

    State() { uv_loop_init(&loop); }
    State(const State&) = delete;
    State& operator=(const State&) = delete;
    ~State() {
        if (process.loop != nullptr) uv_close(reinterpret_cast<uv_handle_t*>(&process), nullptr);
        uv_run(&loop, UV_RUN_DEFAULT);
        uv_loop_close(&loop);
    }
};

Process::Process(const Arguments& command, const std::string& folder, const Arguments& variables)
    : state_(std::make_unique<State>()) {
    const std::array logs{*Descriptor::open(state_->logs / "out", UV_FS_O_WRONLY | UV_FS_O_CREAT),
                          *Descriptor::open(state_->logs / "err", UV_FS_O_WRONLY | UV_FS_O_CREAT)};
    std::array<uv_stdio_container_t, 3> streams{};
    for (const std::size_t log : {0U, 1U}) {
        streams.at(log + 1).flags = UV_INHERIT_FD;
        streams.at(log + 1).data.fd = logs.at(log).number();
    }
    Arguments words = command;
    Arguments environment = environment_with(variables);
    std::vector<char*> c_words = as_c_list(words);
    std::vector<char*> c_environment = as_c_list(environment);
    uv_process_options_t options{};
    options.file = c_words[0];
    options.args = c_words.data();
    options.env = c_environment.data();
    options.cwd = folder.c_str();
    options.flags = paths_have_drives ? UV_PROCESS_WINDOWS_HIDE : UV_PROCESS_DETACHED;
    options.stdio = streams.data();
    options.stdio_count = static_cast<int>(streams.size());
    options.exit_cb = [](uv_process_t* process, std::int64_t status, int signal) {
        static_cast<State*>(process->data)->status = signal == 0 ? static_cast<int>(status) : 128 + signal;
    };
    const int error = uv_spawn(&state_->loop, &state_->process, &options);
    state_->process.data = state_.get();
    if (error != 0) throw std::runtime_error("cannot start " + command[0] + ": " + uv_strerror(error));
}

Process::~Process() {
    if (state_->status) return;
    if (!paths_have_drives) uv_kill(-id(), SIGKILL);
    signal(SIGKILL);
    uv_run(&state_->loop, UV_RUN_DEFAULT);
}

int Process::id() const { return state_->process.pid; }

std::string Process::out() const { return state_->logs.read("out"); }

std::string Process::err() const { return state_->logs.read("err"); }

void Process::signal(int number) { uv_process_kill(&state_->process, number); }

Finished Process::wait() {
    uv_run(&state_->loop, UV_RUN_DEFAULT);
    return {state_->status.value(), out(), err()};
}

#ifdef _WIN32
bool has_workers_left(const Process& parent) {
    HANDLE all = ::CreateToolhelp32Snapshot(TH32CS_SNAPPROCESS, 0);
    PROCESSENTRY32W entry{};
    entry.dwSize = sizeof entry;
    bool is_any_left = false;
    for (BOOL more = ::Process32FirstW(all, &entry); more != 0; more = ::Process32NextW(all, &entry))
        is_any_left = is_any_left || entry.th32ParentProcessID == static_cast<DWORD>(parent.id());
    ::CloseHandle(all);
    return is_any_left;
}
#else
bool has_workers_left(const Process& parent) {
    const Sandbox box;
    const Arguments command{"ps", "-A", "-o", "pgid=", "-o", "stat="};
    const std::string listing = box.run(command).out;
    const std::vector<std::string_view> lines = split(listing, '\n');
    return std::ranges::any_of(lines, [&](std::string_view line) {
        return trimmed(line).starts_with(concat(parent.id(), ' ')) && !line.contains('Z');
    });
}
#endif

}  // namespace shaderc_cook::test
