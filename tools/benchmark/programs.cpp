#include "programs.hpp"

#include "platform/files.hpp"
#include "runtime/strings.hpp"

namespace shaderc_cook::benchmark {

CommandLine Peers::command(const std::string& program) const {
    if (root.empty()) return {program};
    const std::filesystem::path libraries = root / "usr/lib/x86_64-linux-gnu";
    return {libraries / "ld-linux-x86-64.so.2", "--library-path", libraries, root / "usr/bin" / program};
}

std::string Peers::named(std::string_view name) const {
    return concat(name, root.empty() ? "" : "-", root.filename().native());
}

std::string Programs::versions(const std::filesystem::path& scratch) const {
    std::vector<CommandLine> commands{{ours, "--version"}};
    for (const Peers& some : peers) {
        for (const char* program : {"glslc", "ninja"}) commands.push_back(with(some.command(program), {"--version"}));
    }
    std::filesystem::create_directories(scratch / "versions");
    run_all(commands, scratch / "versions");
    return read_file(scratch / "log")->bytes;
}

}  // namespace shaderc_cook::benchmark
