#include <charconv>
#include <map>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include "cli/argument_files.hpp"
#include "cli/commands.hpp"
#include "compiler/toolchain.hpp"
#include "plan/manifest.hpp"
#include "platform/machine.hpp"
#include "platform/paths.hpp"
#include "workers/pool.hpp"

namespace shaderc_cook {
namespace {

constexpr std::string_view cook_help_footer = R"(
Other commands, each with its own --help:
  link STAGE.spv... -o FILE   Merge cooked stages into a program file
  reflect X.spv...            Write sidecars for SPIR-V from another compiler
  verify X.spv|FOLDER...      Check sidecars against their hash and their module
  inspect FILE                Show a sidecar or program as tables
  diff OLD NEW                Say what changed between sidecars, programs or output folders
  cache stats|clear           Look at the cache, or empty it

Examples:
  shaderc-cook shaders -o out                  Cook a folder; a second run skips it all
  shaderc-cook lit.frag -O -DFOG -o lit.spv    Cook one stage, as glslc would
  shaderc-cook                                 Cook ./shaderc-cook.json
  shaderc-cook shaders -o out --check          Fail if the outputs are out of date
  shaderc-cook shaders -o out --watch          Cook again on each save

@FILE stands for the arguments in FILE, one on each line.
Exit status: 0 success; 1 a stage, link or check failed; 2 a bad command line or manifest.)";

/// CLI11 has no long options with one dash, so glslc's are respelled for it.
std::vector<std::string> respelled(const std::vector<std::string>& arguments) {
    const std::map<std::string_view, std::string_view> glslc{
        {"-O", "--optimize=performance"}, {"-Os", "--optimize=size"},      {"-O0", "--optimize=none"},
        {"-g", "--debug=source"},         {"-gVS", "--debug=nonsemantic"}, {"-w", "--warnings=ignore"},
        {"-Werror", "--warnings=error"}};
    constexpr std::string_view stage_option = "-fshader-stage";
    const auto options_end = std::find(arguments.begin(), arguments.end(), "--");
    const bool ignores_warnings = std::find(arguments.begin(), options_end, "-w") != options_end;
    std::vector<std::string> result(arguments);
    for (std::string& argument : std::span(result).first(static_cast<std::size_t>(options_end - arguments.begin()))) {
        // In glslc, -w beats -Werror wherever each stands.
        const auto found = glslc.find(ignores_warnings && argument == "-Werror" ? "-w" : argument);
        if (found != glslc.end()) argument = found->second;
        if (argument.starts_with(stage_option)) argument.replace(0, stage_option.size(), "--stage");
        if (argument == "--target-env=vulkan") argument += "1.0";
    }
    return result;
}

void refuse_if(const std::string& option, const std::string& problem) {
    if (!problem.empty()) throw CLI::ValidationError(option, problem);
}

template <class Number>
Number number_from(const std::string& option, std::string_view text, Number least, Number most) {
    Number value{};
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (error != std::errc{} || end != text.data() + text.size() || !(value >= least && value <= most)) {
        throw CLI::ValidationError(
            option, concat('"', text, "\" is not a number above 0 and up to ", static_cast<std::uint64_t>(most)));
    }
    return value;
}

std::pair<std::string, std::string> split_at(const std::string& text, char separator) {
    const std::size_t at = text.find(separator);
    return {text.substr(0, at), at == std::string::npos ? "" : text.substr(at + 1)};
}

/// Declares one command's options. Each is handled as it is met, so the last of a kind wins, as in compilers.
class Parser {
public:
    using Handler = std::function<void(const std::string&)>;

    Parser(const std::string& name, const std::string& description) : app_(description, name) {
        app_.get_formatter()->column_width(32);
    }

    CLI::App& app() { return app_; }

    /// Starts a section of the help.
    void group(const std::string& name) { app_.option_defaults()->group(name); }

    CLI::Option* value(const std::string& name, const std::string& type, const std::string& help,
                       const Handler& handle) {
        const auto handle_all = [handle](const CLI::results_t& values) {
            std::for_each(values.begin(), values.end(), handle);
            return true;
        };
        return app_.add_option(name, handle_all, help)
            ->type_name(type)
            ->expected(1)
            ->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
    }

    CLI::Option* flag(const std::string& name, bool& value, const std::string& help) {
        return app_.add_flag(name, value, help);
    }

    void turn_off(const std::string& name, auto& value, const std::string& help) {
        app_.add_flag_callback(
            name, [&value] { value = false; }, help);
    }

    template <NamedEnum E>
    void choice(const std::string& name, auto& target, const std::string& help) {
        value(name, "NAME", concat(help, ": ", join(enum_names<E>, ", ")), [name, &target](const std::string& text) {
            const auto found = enum_from_name<E>(text);
            if (!found)
                throw CLI::ValidationError(name, concat('"', text, "\" is not one of ", join(enum_names<E>, ", ")));
            target = *found;
        });
    }

    [[nodiscard]] std::string absolute(const std::string& name, const std::string& path) const {
        refuse_if(name, path.empty() ? "a path cannot be empty" : "");
        refuse_if(name, path == "-" ? "this cannot be a standard stream; for a file or folder named -, write ./-" : "");
        return absolute_path(path, working_folder_);
    }

    CLI::Option* path(const std::string& name, const std::string& type, std::string& target, const std::string& help) {
        return value(name, type, help,
                     [this, name, &target](const std::string& text) { target = input_or_option(name, text); });
    }

    CLI::Option* inputs(const std::string& name, std::vector<std::string>& target, const std::string& help) {
        return value(name, "", help,
                     [this, name, &target](const std::string& text) { target.push_back(input_or_option(name, text)); })
            ->expected(1, -1)
            ->allow_extra_args();
    }

    /// Adds the options that every command has, and parses.
    ConsoleStyle parse(std::vector<std::string> arguments) {
        ConsoleStyle style;
        group("Messages");
        choice<DiagnosticFormat>("--diagnostics-format", style.format, "How to print errors");
        flag("-q,--quiet", style.is_quiet, "No summary line on success");
        std::reverse(arguments.begin(), arguments.end());
        try {
            app_.parse(arguments);
        } catch (const CLI::CallForHelp&) {
            throw CLI::CallForVersion(app_.help(), 0);
        }
        const std::string workspace = environment_variable("GITHUB_WORKSPACE");
        if (style.format == DiagnosticFormat::github) {
            style.base_folder = workspace.empty() ? working_folder_ : absolute_path(workspace, working_folder_);
        } else if (!has_absolute_input_) {
            style.base_folder = working_folder_;
        }
        return style;
    }

private:
    std::string input_or_option(const std::string& name, const std::string& text) {
        has_absolute_input_ = has_absolute_input_ || (!name.starts_with('-') && is_absolute(text));
        return absolute(name, text);
    }

    CLI::App app_;
    const std::string working_folder_ = current_folder();
    bool has_absolute_input_ = false;
};

void add_compile_options(Parser& parser, Settings& settings) {
    parser.group("Compiling");
    parser.value("-I", "DIR", "Search DIR for #include", [&](const std::string& folder) {
        if (!settings.include_dirs) settings.include_dirs.emplace();
        settings.include_dirs->push_back(parser.absolute("-I", folder));
    });
    parser.value("-D", "NAME[=VALUE]", "Define a macro; without a value it is empty", [&](const std::string& text) {
        const auto [name, value] = split_at(text, '=');
        refuse_if("-D", define_problem(name, value));
        std::erase_if(settings.defines, [&name = name](const Axis& earlier) { return earlier.name == name; });
        settings.defines.push_back({name, {value}});
    });
    parser.choice<Optimization>("--optimize", settings.optimize, "Also -O0, -O, -Os");
    parser.choice<DebugInfo>("--debug", settings.debug, "Also -g, -gVS");
    parser.choice<Warnings>("--warnings", settings.warnings, "Also -w, -Werror");
    parser.choice<TargetEnv>("--target-env", settings.target_env, "Default vulkan1.2");
    parser.choice<SpirvVersion>("--target-spv", settings.target_spv, "Default by target");
    parser.value(
        "--stage", "NAME", "Also -fshader-stage=NAME; beats the file's extension", [&](const std::string& name) {
            settings.stage = parse_stage(name);
            refuse_if("-fshader-stage",
                      settings.stage ? "" : concat('"', name, "\" is not one of ", join(stage_extensions, ", ")));
        });
    parser.turn_off("--no-validate", settings.validate, "Skip SPIRV-Tools' validation");
    parser.turn_off("--no-reflect", settings.reflect, "Write no sidecars");
}

void add_codegen_options(Parser& parser, CookRequest& request) {
    CodegenOptions& codegen = request.codegen;
    parser.group("Generated C++");
    parser.path("--header", "FILE", request.header, "Write structs and constants for the interfaces");
    parser.path("--embed", "FILE", request.embed, "Write a source file that holds the modules");
    parser.value("--namespace", "NAME", "For both; default shaders", [&](const std::string& name) {
        refuse_if("--namespace", namespace_problem(name));
        codegen.name_space = name;
    });
    parser.value("--header-type", "GLSL=C++", "Use your own type, as in vec3=glm::vec3", [&](const std::string& text) {
        const auto [glsl, cpp] = split_at(text, '=');
        refuse_if("--header-type", type_mapping_problem(glsl, cpp));
        codegen.types.push_back({glsl, cpp});
    });
    parser.value("--header-include", "NAME", "Include this for those types", [&](const std::string& name) {
        refuse_if("--header-include", include_problem(name));
        codegen.includes.push_back(name);
    });
}

void add_cache_option(Parser& parser, std::string& folder, const std::string& help) {
    const std::string from_environment = environment_variable("SHADERC_COOK_CACHE_DIR");
    if (!from_environment.empty()) folder = parser.absolute("SHADERC_COOK_CACHE_DIR", from_environment);
    parser.path("--cache-dir", "DIR", folder, help);
}

void add_resource_options(Parser& parser, CookRequest& request) {
    constexpr std::uint64_t most_mib = std::uint64_t{1} << 30;
    parser.group("Cache and limits");
    add_cache_option(parser, request.cache_dir,
                     "Default $SHADERC_COOK_CACHE_DIR, or .shaderc-cook at the top of the outputs");
    parser.value("--cache-size", "MIB", concat("Evict past this; default ", request.cache_size_mib),
                 [&](const std::string& text) {
                     request.cache_size_mib = number_from<std::uint64_t>("--cache-size", text, 1, most_mib);
                 });
    request.workers = usable_cores();
    parser.value("-j,--jobs", "N", "Workers; default the usable cores",
                 [&](const std::string& text) { request.workers = number_from<unsigned>("-j", text, 1, 512); });
    parser.value(
        "--time-limit", "SECONDS", concat("For one stage; default ", static_cast<int>(request.limits.time.count())),
        [&](const std::string& text) {
            request.limits.time = std::chrono::duration<double>(number_from<double>("--time-limit", text, 1e-3, 1e6));
        });
    parser.value("--memory-limit", "MIB", concat("For one stage; default ", request.limits.memory_mib),
                 [&](const std::string& text) {
                     request.limits.memory_mib = number_from<std::uint64_t>("--memory-limit", text, 1, most_mib);
                 });
    parser.value("--shard", "K/N", "Cook share K of N, and link nothing", [&](const std::string& text) {
        const auto [index, count] = split_at(text, '/');
        const auto shards = number_from<std::uint32_t>("--shard K/N", count, 1, 1'000'000);
        request.shard = Shard{number_from<std::uint32_t>("--shard K/N", index, 1, shards), shards};
    });
}

Invocation parse_cook(const ExpandedArguments& expanded) {
    CookCommand command;
    CookRequest& request = command.request;
    request.argument_files = expanded.files;
    Parser parser("shaderc-cook", "Compiles GLSL to SPIR-V with reflection sidecars, and skips what has not changed.");
    parser.app().footer(std::string(cook_help_footer));
    parser.app().set_version_flag("--version", toolchain_versions, "Show the versions of the tool and its libraries");
    parser.inputs("PATH", request.inputs, "Files and folders, or one manifest; default ./shaderc-cook.json");
    const auto target_option = [&](const std::string& name, const std::string& type, std::string& path,
                                   const std::string& help) {
        parser.value(name, type, help, [&, name](const std::string& text) {
            path = parser.absolute(name, text);
            if (&path == &request.output) request.is_output_a_folder = text.ends_with('/');
            request.has_relative_target = !is_absolute(text);  // The stamp is declared last, so it decides.
        });
    };
    target_option("-o,--output", "OUT", request.output,
                  "Output folder, or X.spv for one source; default beside the sources");
    CLI::Option* check =
        parser.flag("--check", request.check, "Write nothing; exit 1 if a cook would change an output");
    parser.flag("--watch", request.watch, "Cook again on each change")->excludes(check);
    parser.flag("--force", request.force, "Compile everything");
    parser.flag("--explain", command.explain, "Say why each stage is cooked");
    parser.value("--report", "FILE", "Write the result as JSON; - for standard output", [&](const std::string& text) {
        command.reports_to_stdout = text == "-";
        request.report = command.reports_to_stdout ? "" : parser.absolute("--report", text);
    });
    add_compile_options(parser, request.settings);
    parser.group("Build systems");
    parser.path("--depfile", "FILE", request.depfile, "Write a Make rule of what was read");
    target_option("--stamp", "FILE", request.stamp, "Touch on success; the depfile's target");
    parser.flag("--shared-output", request.shared_output, "Others cook into this folder too: look for no strays");
    parser.value("--owner", "NAME", "Remove what an earlier cook with this name wrote and this one does not",
                 [&](const std::string& name) { request.owner = name; });
    add_codegen_options(parser, request);
    add_resource_options(parser, request);

    const ConsoleStyle style = parser.parse(respelled(expanded.arguments));
    request.workers = affordable_workers(request.workers);
    if (request.inputs.empty()) {
        request.inputs.push_back(parser.absolute("PATH", std::string(default_manifest_name)));
        if (stamp_of(request.inputs[0]).kind == FileKind::missing) {
            throw CLI::ValidationError(concat("name the shaders to cook; there is no ./", default_manifest_name));
        }
    }
    return {std::move(command), style};
}

/// `declare(parser, command)` adds the command's own options.
template <class Subcommand, class Declare>
Invocation parse_subcommand(const std::vector<std::string>& arguments, const std::string& description,
                            Declare declare) {
    Subcommand command;
    Parser parser("shaderc-cook " + arguments[0], description);
    declare(parser, command);
    const ConsoleStyle style = parser.parse({arguments.begin() + 1, arguments.end()});
    return {std::move(command), style};
}

void declare_link(Parser& parser, LinkCommand& command) {
    parser.inputs("STAGE", command.stages, "Cooked modules, each with its sidecar")->required();
    parser.path("-o,--output", "FILE", command.output, "The program file, by custom NAME.program.json")->required();
    parser.choice<TargetEnv>("--target-env", command.target_env, "Default by the modules' SPIR-V version");
    parser.choice<Warnings>("--warnings", command.warnings, "Also -w, -Werror");
}

void declare_reflect(Parser& parser, ReflectCommand& command) {
    parser.inputs("MODULE", command.modules, "SPIR-V files")->required();
    parser.value("--entry", "NAME", "The entry point for X.spv.reflection.json; default the first",
                 [&](const std::string& name) { command.entry = name; });
    parser.flag("--force", command.force, "Replace sidecars that verify too");
}

void declare_cache(Parser& parser, CacheCommand& command) {
    parser
        .value("ACTION", "", "stats or clear",
               [&](const std::string& action) {
                   refuse_if("cache", action == "stats" || action == "clear" ? "" : "the action is stats or clear");
                   command.clears = action == "clear";
               })
        ->required();
    add_cache_option(parser, command.folder,
                     "Default $SHADERC_COOK_CACHE_DIR, or that of -o or of ./shaderc-cook.json");
    parser.value("-o,--output", "OUT", "The cache at the top of this output folder", [&](const std::string& text) {
        command.folder = join_path(parser.absolute("-o", text), default_cache_name);
    });
}

Invocation parse_command(const ExpandedArguments& expanded) {
    const std::vector<std::string>& arguments = expanded.arguments;
    const std::string name = arguments.empty() ? "" : arguments[0];
    if (name == "link")
        return parse_subcommand<LinkCommand>(respelled(arguments), "Merges cooked stages into a program file.",
                                             declare_link);
    if (name == "reflect") {
        return parse_subcommand<ReflectCommand>(arguments, "Writes sidecars for SPIR-V that another compiler made.",
                                                declare_reflect);
    }
    if (name == "cache") return parse_subcommand<CacheCommand>(arguments, "Shows or empties the cache.", declare_cache);
    if (name == "verify") {
        return parse_subcommand<VerifyCommand>(
            arguments, "Checks sidecars against their own hash and their module.", [](Parser& parser, auto& command) {
                parser.inputs("PATH", command.paths, "Modules, sidecars, program files or folders")->required();
            });
    }
    if (name == "inspect") {
        return parse_subcommand<InspectCommand>(
            arguments, "Shows an interface as tables.", [](Parser& parser, auto& command) {
                parser.path("FILE", "", command.path, "A module, sidecar or program file")->required();
            });
    }
    if (name == "diff") {
        return parse_subcommand<DiffCommand>(
            arguments, "Says what changed. Exits 1 if an interface did.", [](Parser& parser, auto& command) {
                parser.path("OLD", "", command.before, "A module, sidecar, program file or output folder")->required();
                parser.path("NEW", "", command.after, "Another of the same kind")->required();
            });
    }
    return parse_cook(expanded);
}

}  // namespace

Result<Invocation, ExitStatus> parse_arguments(std::vector<std::string> arguments) {
    const auto expanded = expand_argument_files(std::move(arguments));
    if (!expanded) {
        Console({}).diagnose(expanded.error());
        return bad_usage;
    }
    try {
        return parse_command(*expanded);
    } catch (const CLI::CallForVersion& text) {
        return Console({}).print(text.what()) ? success : failure;
    } catch (const CLI::Error& error) {
        Console({}).diagnose({.message = concat(error.what(), " (see --help)")});
        return bad_usage;
    }
}

}  // namespace shaderc_cook
