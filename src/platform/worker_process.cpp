// The tool's end of a worker's pipe.
#include "platform/worker_process.hpp"

#include <array>
#include <cstring>

#include "platform/event_loop.hpp"
#include "platform/worker_system.hpp"
#include "runtime/diagnostics.hpp"
#include "runtime/path_strings.hpp"

namespace shaderc_cook {
namespace {

std::string cause_of_death(std::int64_t exit_status, int signal) {
    if (auto crash = describe_crash(exit_status, signal)) return std::move(*crash);
    switch (exit_status) {
        case no_stack:
            return concat("could not start a thread with a stack of ", worker_stack_bytes >> 20, " MiB",
                          paths_have_drives ? "" : "; see `ulimit -u -v`");
        case stack_overflow:
            return "ran out of stack: an expression or statement is nested too deeply";
        case out_of_memory:
            return "ran out of memory";
        default:
            return concat("stopped with exit status ", exit_status);
    }
}

struct QueuedWrite {
    uv_write_t request;
    std::string bytes;
};

}  // namespace

struct WorkerProcess::State {
    uv_process_t process{};  ///< Unused for a copy.
    uv_pipe_t pipe{};
    int id = 0;  ///< 0 for a copy that has not answered yet.
    bool is_copy = false;
    bool is_pipe_closed = false;
    std::optional<std::string> death;
    std::string received;
    std::size_t taken = 0;  ///< Of `received`.

    uv_stream_t* stream() { return reinterpret_cast<uv_stream_t*>(&pipe); }

    void listen() {
        pipe.data = this;
        const auto lend_buffer = [](uv_handle_t* /*pipe*/, std::size_t /*suggested*/, uv_buf_t* buffer) {
            static std::array<char, 1 << 17> shared;
            *buffer = uv_buf_init(shared.data(), static_cast<unsigned>(shared.size()));
        };
        const auto on_read = [](uv_stream_t* from, ssize_t size, const uv_buf_t* buffer) {
            State& state = *static_cast<State*>(from->data);
            if (size > 0) state.received.append(buffer->base, static_cast<std::size_t>(size));
            if (size >= 0) return;
            state.is_pipe_closed = true;
            uv_read_stop(from);
        };
        is_pipe_closed = uv_read_start(stream(), lend_buffer, on_read) != 0;
    }

    void write(std::string bytes) {
        uv_buf_t buffer = uv_buf_init(bytes.data(), static_cast<unsigned>(bytes.size()));
        const auto written = static_cast<std::size_t>(std::max(uv_try_write(stream(), &buffer, 1), 0));
        if (written == bytes.size()) return;
        auto* rest = new QueuedWrite{{}, bytes.substr(written)};
        rest->request.data = rest;
        buffer = uv_buf_init(rest->bytes.data(), static_cast<unsigned>(rest->bytes.size()));
        const auto on_done = [](uv_write_t* request, int /*status*/) {
            delete static_cast<QueuedWrite*>(request->data);
        };
        if (uv_write(&rest->request, stream(), &buffer, 1, on_done) != 0) delete rest;
    }

    void kill() {
        if (id == 0 || death || (is_copy && is_pipe_closed)) return;
        if (is_copy) {
            uv_kill(id, SIGKILL);
        } else {
            uv_process_kill(&process, SIGKILL);
        }
    }
};

WorkerProcess::WorkerProcess() : state_(new State) {}

void WorkerProcess::Closer::operator()(State* state) const {
    state->kill();
    if (state->id != 0 && state->is_copy) warm_copy::collect(state->id);
    while (state->id != 0 && !state->is_copy && !state->death) run_event_loop(std::nullopt);
    close_handle(as_handle(state->pipe));
    close_handle(as_handle(state->process));
    delete state;
}

Result<WorkerProcess> WorkerProcess::start(const std::vector<std::string>& arguments) {
    if (event_loop() == nullptr) return fault("could not be started: too many open files");
    WorkerProcess worker;
    State& state = *worker.state_;
    uv_pipe_init(event_loop(), &state.pipe, 0);
    std::array<uv_stdio_container_t, 3> streams{};
    streams[0].flags = static_cast<uv_stdio_flags>(UV_CREATE_PIPE | UV_READABLE_PIPE | UV_WRITABLE_PIPE);
    streams[0].data.stream = state.stream();
    for (const std::size_t output : {1U, 2U}) {  // Both go to standard error: standard output may be carrying a report.
        streams.at(output).flags = UV_INHERIT_FD;
        streams.at(output).data.fd = 2;
    }
    std::vector<std::string> words = arguments;
    words.insert(words.begin(), "shaderc-cook");
    std::vector<char*> command;
    command.reserve(words.size() + 1);
    for (std::string& word : words) command.push_back(word.data());
    command.push_back(nullptr);
    const std::string file = worker_executable();

    uv_process_options_t options{};
    options.flags = UV_PROCESS_WINDOWS_HIDE;
    options.file = file.c_str();
    options.args = command.data();
    options.stdio = streams.data();
    options.stdio_count = static_cast<int>(streams.size());
    options.exit_cb = [](uv_process_t* process, std::int64_t exit_status, int signal) {
        static_cast<State*>(process->data)->death = cause_of_death(exit_status, signal);
    };
    if (const int error = uv_spawn(event_loop(), &state.process, &options); error != 0)
        return fault("could not be started: ", uv_strerror(error));
    state.process.data = &state;
    state.id = state.process.pid;
    state.listen();
    return worker;
}

std::optional<WorkerProcess> WorkerProcess::copy() const {
    if (uv_stream_get_write_queue_size(state_->stream()) != 0) return std::nullopt;
    auto ends = warm_copy::pipe_for_copy();
    if (!ends) return std::nullopt;
    state_->write(framed({.kind = MessageKind::copy_order, .sender = uv_os_getpid()}));
    if (!warm_copy::hand_over(state_->pipe, ends->second)) {
        kill();  // It would take the next request for the pipe.
        return std::nullopt;
    }
    WorkerProcess copy;
    copy.state_->is_copy = true;
    uv_pipe_init(event_loop(), &copy.state_->pipe, 0);
    uv_pipe_open(&copy.state_->pipe, ends->first.release());
    copy.state_->listen();
    return copy;
}

void WorkerProcess::send(std::string_view request) const { state_->write(framed({request.size()}, request)); }

std::optional<Result<WorkerProcess::Message>> WorkerProcess::receive() const {
    State& state = *state_;
    const std::string_view waiting = std::string_view(state.received).substr(state.taken);
    MessageHeader header;
    if (waiting.size() >= sizeof header) std::memcpy(&header, waiting.data(), sizeof header);
    if (waiting.size() >= sizeof header + header.size) {
        if (state.is_copy) state.id = header.sender;
        state.taken += sizeof header + header.size;
        return Message{std::string(waiting.substr(sizeof header, header.size)), header.kind == MessageKind::note,
                       header.peak_memory};
    }
    state.received.erase(0, std::exchange(state.taken, 0));
    if (!state.is_pipe_closed || (!state.is_copy && !state.death)) return std::nullopt;
    return fault(state.death.value_or("died"));
}

std::uint64_t WorkerProcess::memory_in_use() const { return resident_bytes(state_->id); }

void WorkerProcess::kill() const { state_->kill(); }

void WorkerProcess::wait_for_news(std::chrono::milliseconds timeout) { run_event_loop(timeout); }

}  // namespace shaderc_cook
