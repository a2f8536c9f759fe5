#include "cli/cook_options.hpp"

#include "cli/glslc_flags.hpp"
#include "cli/sharing_options.hpp"
#include "compiler/toolchain.hpp"
#include "runtime/diagnostics.hpp"

namespace shaderc_cook {
namespace {

std::pair<std::string, std::string> split_at(const std::string& text, char separator) {
    const std::size_t at = text.find(separator);
    return {text.substr(0, at), at == std::string::npos ? "" : text.substr(at + 1)};
}

template <NamedEnum E, class Stored>
void add_choice(OptionParser& parser, const std::string& name, Settings& settings, Stored CompileOptions::* option,
                const std::string& help) {
    parser.choice<E>(name, help, [&settings, option](E value) { settings.give(option) = value; });
}

/// Gives the option the opposite of its default.
void add_switch(OptionParser& parser, const std::string& name, Settings& settings, bool CompileOptions::* option,
                const std::string& help) {
    parser.app().add_flag_callback(
        name, [&settings, option] { settings.give(option) = !(CompileOptions{}.*option); }, help);
}

/// A new member of CompileOptions needs one line here. The manifest, cache keys and --explain follow its field list.
void add_compile_options(OptionParser& parser, Settings& settings) {
    parser.group("Compiling");
    parser.value("-I", "DIR", "Search DIR for #include", [&](const std::string& folder) {
        settings.give(&CompileOptions::include_dirs).push_back(parser.absolute("-I", folder));
    });
    parser.value("-D", "NAME[=VALUE]", "Define a macro; without a value it is empty", [&](const std::string& text) {
        const auto [name, value] = split_at(text, '=');
        require("-D", check_define(name, value));
        std::erase_if(settings.defines, [&defined = name](const Axis& earlier) { return earlier.name == defined; });
        settings.defines.push_back({name, {value}});
    });
    add_choice<Optimization>(parser, "--optimize", settings, &CompileOptions::optimize, "Also -O0, -O, -Os");
    add_choice<DebugInfo>(parser, "--debug", settings, &CompileOptions::debug, "Also -g, -gVS");
    add_choice<Warnings>(parser, "--warnings", settings, &CompileOptions::warnings, "Also -w, -Werror");
    add_choice<TargetEnv>(parser, "--target-env", settings, &CompileOptions::target_env, "Default vulkan1.2");
    add_choice<SpirvVersion>(parser, "--target-spv", settings, &CompileOptions::target_spv, "Default by target");
    parser.value("--stage", "NAME", "Also -fshader-stage=NAME; beats the file's extension",
                 [&](const std::string& name) {
                     const auto stage = parse_stage(name);
                     if (!stage)
                         throw CLI::ValidationError(
                             "-fshader-stage", concat('"', name, "\" is not one of ", join(stage_extensions, ", ")));
                     settings.give(&CompileOptions::stage) = stage;
                 });
    add_switch(parser, "--no-validate", settings, &CompileOptions::validate, "Skip SPIRV-Tools' validation");
    add_switch(parser, "--no-reflect", settings, &CompileOptions::reflect, "Write no sidecars");
    parser.value("--include", "FILE", "Also -include; read FILE before each source", [&](const std::string& file) {
        settings.give(&CompileOptions::pre_include).push_back(parser.absolute("-include", file));
    });
    parser.value("--std", "VERSION", "Also -std=450; beats #version", [&](const std::string& standard) {
        require("-std", check_standard(standard));
        settings.give(&CompileOptions::standard) = standard;
    });
    parser.value("--limit", "'NAME N'", "Also -flimit=; set glslang's resource limits", [&](const std::string& text) {
        auto limits = parse_limits(text);
        if (!limits) throw CLI::ValidationError("-flimit", limits.error().message);
        move_to_end(settings.give(&CompileOptions::limits), std::move(*limits));
    });
    add_switch(parser, "--auto-bind-uniforms", settings, &CompileOptions::auto_bind_uniforms,
               "Also -fauto-bind-uniforms");
    add_switch(parser, "--auto-map-locations", settings, &CompileOptions::auto_map_locations,
               "Also -fauto-map-locations");
    add_switch(parser, "--invert-y", settings, &CompileOptions::invert_y, "Also -finvert-y");
    add_switch(parser, "--nan-clamp", settings, &CompileOptions::nan_clamp, "Also -fnan-clamp");
    add_switch(parser, "--preserve-bindings", settings, &CompileOptions::preserve_bindings, "Also -fpreserve-bindings");
}

void add_codegen_options(OptionParser& parser, CookRequest& request) {
    CodegenOptions& codegen = request.codegen;
    parser.group("Generated files");
    parser.path("--pack", "FILE", request.pack, "Write one file that holds every stage and program");
    parser.path("--header", "FILE", request.header, "Write structs and constants for the interfaces");
    parser.path("--embed", "FILE", request.embed, "Write a C++ source that holds them; C for a name in .c");
    parser.flag("--no-manifest-files", request.skips_manifests_files, "Write none of these three for the manifest");
    parser.value("--namespace", "NAME", "For both; default shaders", [&](const std::string& name) {
        require("--namespace", check_namespace(name));
        codegen.name_space = name;
    });
    parser.value("--header-type", "GLSL=C++", "Use your own type, as in vec3=glm::vec3", [&](const std::string& text) {
        const auto [glsl, cpp] = split_at(text, '=');
        require("--header-type", check_type_mapping(glsl, cpp));
        codegen.types.push_back({glsl, cpp});
    });
    parser.value("--header-include", "NAME", "Include this for those types", [&](const std::string& name) {
        require("--header-include", check_header_include(name));
        codegen.includes.push_back(name);
    });
}

void add_resource_options(OptionParser& parser, CookRequest& request) {
    constexpr std::uint64_t most_mib = std::uint64_t{1} << 30;
    parser.group("Cache and limits");
    add_cache_option(parser, request.cache_dir,
                     "Default $SHADERC_COOK_CACHE_DIR, or .shaderc-cook at the top of the outputs");
    parser.number<std::uint64_t>("--cache-size", "MIB", concat("Evict past this; default ", request.cache_size_mib), 1,
                                 most_mib, [&](auto mib) { request.cache_size_mib = mib; });
    request.workers = usable_cores();
    parser.number<unsigned>("-j,--jobs", "N", "Workers; default the usable cores", 1, 512,
                            [&](auto count) { request.workers = count; });
    parser.number<double>("--time-limit", "SECONDS",
                          concat("For one stage; default ", static_cast<int>(request.limits.time.count())), 1e-3, 1e6,
                          [&](double seconds) { request.limits.time = std::chrono::duration<double>(seconds); });
    parser.number<std::uint64_t>("--memory-limit", "MIB", concat("For one stage; default ", request.limits.memory_mib),
                                 1, most_mib, [&](auto mib) { request.limits.memory_mib = mib; });
}

}  // namespace

void add_cache_option(OptionParser& parser, std::string& folder, const std::string& help) {
    const std::string from_environment = environment_variable("SHADERC_COOK_CACHE_DIR");
    if (!from_environment.empty()) folder = parser.absolute("SHADERC_COOK_CACHE_DIR", from_environment);
    parser.path("--cache-dir", "DIR", folder, help);
}

void declare_cook(OptionParser& parser, CookCommand& command) {
    CookRequest& request = command.request;
    parser.app().set_version_flag("--version", toolchain_versions, "Show the versions of the tool and its libraries");
    parser.inputs("PATH", request.inputs, "Files and folders, or one manifest; default ./shaderc-cook.json");
    const auto target_option = [&](const std::string& name, const std::string& type, std::string& path,
                                   const std::string& help) {
        parser.value(name, type, help, [&parser, &request, &path, name](const std::string& text) {
            if (&path == &request.output) request.glslc.spelled_output = text;
            path = &path == &request.output && text == "-" ? "" : parser.absolute(name, text);
            if (&path == &request.output)
                request.is_output_a_folder = text.ends_with('/') || (paths_have_drives && text.ends_with('\\'));
            request.has_relative_target = !is_spelled_absolute(text);  // The stamp is declared last, so it decides.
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
    add_glslc_flags(parser, request.glslc);
    add_codegen_options(parser, request);
    add_resource_options(parser, request);
    add_sharing_options(parser, request);
}

}  // namespace shaderc_cook
