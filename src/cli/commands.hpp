// The command line, parsed, and what carries out each command. Paths are absolute.
#pragma once

#include <string>
#include <variant>
#include <vector>

#include "cli/console.hpp"
#include "cook/equipment.hpp"
#include "cook/link_modules.hpp"
#include "cook/reflect_modules.hpp"
#include "plan/request.hpp"

namespace shaderc_cook {

enum ExitStatus : int { success = 0, failure = 1, bad_usage = 2 };

struct CookCommand {
    CookRequest request{};
    bool reports_to_stdout = false;
    bool explain = false;
    std::vector<std::string> declared_inputs{};  ///< By Bazel. If there are any, reading another file is an error.
};

struct VerifyCommand {
    std::vector<std::string> paths{};
};

struct InspectCommand {
    std::string path{};
    std::string name{};  ///< Inside a pack.
};

struct DiffCommand {
    std::string before{};
    std::string after{};
};

struct CacheCommand {
    bool clears = false;
    std::string folder{};
};

using Command =
    std::variant<CookCommand, LinkRequest, ReflectRequest, VerifyCommand, InspectCommand, DiffCommand, CacheCommand>;

struct Invocation {
    Command command{};
    ConsoleStyle style{};
};

/// Prints help, the version or a usage error itself, and then returns the status to exit with. `transcript` is as in
/// ConsoleStyle.
Result<Invocation, ExitStatus> parse_arguments(std::vector<std::string> arguments, std::string* transcript = nullptr);

ExitStatus run(const CookCommand& command, Console& console);
ExitStatus cook_once(const CookCommand& command, Equipment& equipment, Console& console);
ExitStatus run(const LinkRequest& command, Console& console);
ExitStatus run(const ReflectRequest& command, Console& console);
ExitStatus run(const VerifyCommand& command, Console& console);
ExitStatus run(const InspectCommand& command, Console& console);
ExitStatus run(const DiffCommand& command, Console& console);
ExitStatus run(const CacheCommand& command, Console& console);

}  // namespace shaderc_cook
