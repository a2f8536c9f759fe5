#include <exception>

#include "cli/commands.hpp"
#include "platform/machine.hpp"

int main(int argc, char** argv) {
    using namespace shaderc_cook;
    try {
        report_failed_writes_as_errors();
        const auto invocation = parse_arguments({argv + 1, argv + argc});
        if (!invocation) return invocation.error();
        Console console(invocation->style);
        return std::visit([&](const auto& command) { return run(command, console); }, invocation->command);
    } catch (const std::exception& error) {
        Console({}).diagnose({.message = error.what()});
        return failure;
    }
}
