#include "cli/argument_files.hpp"
#include "cli/cook_options.hpp"
#include "cli/glslc_flags.hpp"
#include "cli/sharing_options.hpp"
#include "plan/manifest.hpp"
#include "workers/pool.hpp"

namespace shaderc_cook {
namespace {

constexpr std::string_view cook_help_footer = R"(
Other commands, each with its own --help:
  link STAGE.spv... -o FILE   Merge cooked stages into a program file
  reflect X.spv|FOLDER...     Write sidecars for SPIR-V from another compiler
  verify FILE|FOLDER...       Check sidecars, programs and packs against their hashes
  inspect FILE                Show a sidecar, program or pack as tables
  diff OLD NEW                Say what changed between sidecars, programs, packs or output folders
  cache stats|clear           Look at the cache, or empty it

Examples:
  shaderc-cook shaders -o out                  Cook a folder; a second run skips it all
  shaderc-cook lit.frag -O -DFOG -o lit.spv    Cook one stage, as glslc would
  shaderc-cook                                 Cook ./shaderc-cook.json
  shaderc-cook shaders -o out --check          Fail if the outputs are out of date
  shaderc-cook shaders -o out --watch          Cook again on each save

@FILE stands for the arguments in FILE, one on each line.
Exit status: 0 success; 1 a stage, link or check failed; 2 a bad command line or manifest.)";

void declare_link(OptionParser& parser, LinkRequest& command) {
    parser.inputs("STAGE", command.stages, "Cooked modules, each with its sidecar")->required();
    parser.path("-o,--output", "FILE", command.output, "The program file, by custom NAME.program.json")->required();
    parser.choice<TargetEnv>("--target-env", "Default by the modules' SPIR-V version",
                             [&](auto target) { command.target_env = target; });
    parser.choice<Warnings>("--warnings", "Also -w, -Werror", [&](auto policy) { command.warnings = policy; });
}

void declare_reflect(OptionParser& parser, ReflectRequest& command) {
    parser.inputs("MODULE", command.modules, "SPIR-V files, or folders of them")->required();
    parser.value("--entry", "NAME", "The entry point for X.spv.reflection.json; default the first",
                 [&](const std::string& name) { command.entry = name; });
    parser.flag("--force", command.force, "Replace sidecars that verify too");
}

void declare_verify(OptionParser& parser, VerifyCommand& command) {
    parser.inputs("PATH", command.paths, "Modules, sidecars, program files, packs or folders")->required();
}

void declare_inspect(OptionParser& parser, InspectCommand& command) {
    parser.path("FILE", "", command.path, "A module, sidecar, program file or pack")->required();
    parser.value("NAME", "", "A file inside the pack", [&](const std::string& name) { command.name = name; });
}

void declare_diff(OptionParser& parser, DiffCommand& command) {
    parser.path("OLD", "", command.before, "A module, sidecar, program file, pack or output folder")->required();
    parser.path("NEW", "", command.after, "Another of the same kind")->required();
}

void declare_cache(OptionParser& parser, CacheCommand& command) {
    parser
        .value("ACTION", "", "stats or clear", [&](const std::string& action) { command.clears = action == "clear"; })
        ->check([](const std::string& action) {
            return action == "stats" || action == "clear" ? "" : "this is stats or clear";
        })
        ->required();
    add_cache_option(parser, command.folder,
                     "Default $SHADERC_COOK_CACHE_DIR, or that of -o or of ./shaderc-cook.json");
    parser.value("-o,--output", "OUT", "The cache at the top of this output folder", [&](const std::string& text) {
        command.folder = join_path(parser.absolute("-o", text), default_cache_name);
    });
}

/// `app` is the command's own: the root, or a subcommand of it.
template <class Chosen>
Invocation parse_with(CLI::App& root, CLI::App& app, void (*declare)(OptionParser&, Chosen&),
                      std::vector<std::string> arguments) {
    Chosen command;
    OptionParser parser(app);
    declare(parser, command);
    parser.add_message_options();
    std::reverse(arguments.begin(), arguments.end());
    try {
        root.parse(arguments);
    } catch (const CLI::CallForHelp&) {
        throw CLI::CallForVersion(root.help(), 0);
    }
    return {std::move(command), parser.style()};
}

/// Only the first argument can be a subcommand, so that `shaderc-cook shaders link` cooks two folders. Only that one is
/// declared, since declaring options takes a noticeable part of a run with nothing to do.
Invocation parse_command(const ExpandedArguments& expanded) {
    const std::vector<std::string>& arguments = expanded.arguments;
    const std::string name = arguments.empty() ? "" : arguments[0];
    CLI::App root("Compiles GLSL to SPIR-V with reflection sidecars, and skips what has not changed.", "shaderc-cook");
    root.allow_windows_style_options(false);  // A path may start with a slash there too.
    const auto subcommand = [&](const std::string& description, auto declare) {
        return parse_with(root, *root.add_subcommand(name, description), declare,
                          name == "link" ? respelled(arguments) : arguments);
    };
    if (name == "link") return subcommand("Merges cooked stages into a program file.", declare_link);
    if (name == "reflect") return subcommand("Writes sidecars for SPIR-V that another compiler made.", declare_reflect);
    if (name == "verify") return subcommand("Checks sidecars against their own hash and their module.", declare_verify);
    if (name == "inspect") return subcommand("Shows an interface as tables.", declare_inspect);
    if (name == "diff") return subcommand("Says what changed. Exits 1 if an interface did.", declare_diff);
    if (name == "cache") return subcommand("Shows or empties the cache.", declare_cache);

    root.footer(std::string(cook_help_footer));
    Invocation invocation = parse_with(root, root, declare_cook, respelled(arguments));
    CookRequest& request = std::get<CookCommand>(invocation.command).request;
    request.argument_files = expanded.files;
    request.workers = affordable_workers(request.workers);
    complete_sharing_options(request);
    if (request.inputs.empty()) {
        request.inputs.push_back(join_path(current_folder(), default_manifest_name));
        if (stamp_of(request.inputs[0]).kind == FileKind::missing)
            throw CLI::ValidationError(concat("name the shaders to cook; there is no ./", default_manifest_name));
    }
    std::get<CookCommand>(invocation.command) =
        with_glslc_meanings(std::move(std::get<CookCommand>(invocation.command)), invocation.style);
    return invocation;
}

}  // namespace

Result<Invocation, ExitStatus> parse_arguments(std::vector<std::string> arguments, std::string* transcript) {
    const ConsoleStyle plain{.transcript = transcript};
    const auto expanded = expand_argument_files(std::move(arguments));
    if (!expanded) {
        Console(plain).diagnose(expanded.error());
        return bad_usage;
    }
    try {
        Result<Invocation, ExitStatus> invocation = parse_command(*expanded);
        invocation->style.transcript = transcript;
        return invocation;
    } catch (const CLI::CallForVersion& text) {
        return Console(plain).print(text.what()) ? success : failure;
    } catch (const CLI::Error& error) {
        Console(plain).diagnose({.message = concat(error.what(), " (see --help)")});
        return bad_usage;
    }
}

}  // namespace shaderc_cook
