#include <exception>

#include "cli/bazel_worker.hpp"
#include "cli/commands.hpp"
#include "platform/folders.hpp"
#include "platform/jobserver.hpp"
#include "platform/machine.hpp"
#include "workers/protocol.hpp"

int main(int argc, char** argv) {
    using namespace shaderc_cook;
    try {
        prepare_process();
        const std::vector<std::string> arguments = command_line(argc, argv);
        serve_if_worker(arguments);
        join_jobserver();
        if (arguments.size() == 1 && arguments[0] == bazel_worker_option) return serve_bazel();
        const auto invocation = parse_arguments(arguments);
        if (!invocation) return invocation.error();
        Console console(invocation->style);
        on_long_wait_for_lock([style = invocation->style](const std::string& folder) {
            Console(style).diagnose({folder, 0, "waiting for another process to unlock this folder", Severity::note});
        });
        return std::visit([&](const auto& command) { return run(command, console); }, invocation->command);
    } catch (const std::exception& error) {
        Console({}).diagnose({.message = error.what()});
        return failure;
    }
}
