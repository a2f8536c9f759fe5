#include "compiler/glsl/frontend.hpp"

#include <glslang/SPIRV/GlslangToSpv.h>

#include "compiler/glsl/configured_shader.hpp"
#include "compiler/glsl/info_log.hpp"
#include "compiler/glsl/line_directives.hpp"
#include "compiler/glsl/preprocessed_text.hpp"
#include "compiler/glsl/repairs.hpp"
#include "compiler/glsl/shield.hpp"
#include "compiler/toolchain.hpp"
#include "runtime/strings.hpp"

namespace shaderc_cook {
namespace {

/// The stage that the `#pragma shader_stage` directives in force agree on, if there are any. It costs a preprocessing
/// pass.
Result<std::optional<Stage>> stage_by_pragma(ProbedFiles& files) {
    const ProbedFiles::File& file = files.stage_file();
    const CompileOptions& options = files.request().options;
    ConfiguredShader shader(Stage::vertex, file.source->text, file.name, options);
    Includer includer(files, *shader);
    std::string text;
    shader.preprocess(includer, text);
    const std::vector<Renumbering> renumberings = renumberings_in(text);
    auto in_force = renumberings.begin();
    std::optional<Stage> agreed;
    std::uint32_t number = 0;
    for (std::string_view line : split(text, '\n')) {
        ++number;
        while (in_force + 1 != renumberings.end() && in_force[1].first_line <= number) ++in_force;
        constexpr std::string_view pragma = "#pragma shader_stage(";
        line = trimmed(line);
        if (!line.starts_with(pragma)) continue;
        const std::string_view name = line.substr(pragma.size(), line.find(')') - pragma.size());
        const auto stage = parse_stage(name);
        if (stage && agreed.value_or(*stage) == *stage) {
            agreed = stage;
            continue;
        }
        return Diagnostic{
            std::string(in_force->name), in_force->first_number.value_or(1) + number - in_force->first_line,
            stage ? concat("'shader_stage' : this pragma says ", *stage, ", but an earlier one says ", *agreed)
                  : concat("'shader_stage' : the pragma names an unknown stage: '", name, '\'')};
    }
    return agreed;
}

/// What glslang would report in misleading words, or not at all.
Result<void> check_before_parsing(const Source& source, const CompileOptions& options) {
    if (source.error) return Diagnostic{{}, source.error->line, source.error->message};
    if (trimmed(source.text).empty()) return Diagnostic{{}, 1, "the file is empty"};
    if (version_of(source.text, options).empty()) {
        return Diagnostic{
            {},
            1,
            concat("a stage must start with a #version line, such as \"#version 450\", or be given -std=450",
                   !source.text.contains("SV_") ? "" : concat(". If this is HLSL or Slang, ", foreign_route))};
    }
    if (options.target_env == TargetEnv::vulkan_1_4 && glslang::GetVersion().major < 15) {
        return Diagnostic{.message = concat("vulkan1.4 needs a newer glslang than ", glslang_version())};
    }
    return {};
}

void generate(const glslang::TIntermediate& tree, DebugInfo debug, FrontendResult& result) {
    glslang::SpvOptions options;
    options.generateDebugInfo = debug != DebugInfo::none;
    options.emitNonSemanticShaderDebugInfo = debug == DebugInfo::nonsemantic;
    options.emitNonSemanticShaderDebugSource = debug == DebugInfo::nonsemantic;
    spv::SpvBuildLogger logger;
    glslang::GlslangToSpv(tree, result.module, &logger, &options);
    const std::string log = logger.getAllMessages();
    for (const std::string_view line : split(log, '\n')) {
        if (line.empty()) continue;
        const bool is_error = line.starts_with("error: ") || line.starts_with("Missing functionality: ");
        result.diagnostics.push_back(
            {{}, 0, concat("glslang: ", line), is_error ? Severity::error : Severity::warning});
        if (is_error) result.module.clear();
    }
    if (!result.module.empty()) unshield(result.module);
}

/// With `appended`, that text follows the source, and its functions are kept although nothing calls them.
FrontendResult compile_as(Stage stage, ProbedFiles& files, const CompileOptions& options,
                          std::string_view appended = {}) {
    const ProbedFiles::File& file = files.stage_file();
    const std::string longer = appended.empty() ? "" : concat(file.source->text, appended);
    // glslang's memory pool is the thread's current one, so these steps run back to back, and the program dies first.
    ConfiguredShader shader(stage, appended.empty() ? file.source->text : longer, file.name, options);
    Includer includer(files, *shader);
    const bool is_parsed = shader.parse(includer);
    glslang::TProgram program;
    program.addShader(&*shader);
    const bool is_linked =
        is_parsed && program.link(appended.empty() ? EShMsgDefault : EShMsgKeepUncalled) && program.mapIO();
    FrontendResult result{{}, parse_info_log(concat(shader->getInfoLog(), program.getInfoLog()), includer.failure())};
    if (is_linked) generate(*program.getIntermediate(language_of(stage)), options.debug, result);
    if (stage == Stage::task && !result.module.empty()) result.module = with_task_payload_sent(result.module);
    return result;
}

/// The option beats the pragma, which beats the name. Few files have the pragma, so the name is tried first.
std::pair<Stage, FrontendResult> compile_as_its_stage(ProbedFiles& files) {
    const CompileOptions& options = files.request().options;
    if (options.stage) return {*options.stage, compile_as(*options.stage, files, options)};
    const std::optional<Stage> by_name = stage_of_file(files.stage_file().probe.path);
    std::optional<FrontendResult> attempt;
    if (by_name && !files.any_mentions("shader_stage")) {
        attempt = compile_as(*by_name, files, options);
        // A parse as the wrong stage may stop before it reaches the header that has the pragma.
        const bool has_read_all = !attempt->module.empty() || !files.any_mentions("include");
        if (has_read_all && !files.any_mentions("shader_stage")) return {*by_name, std::move(*attempt)};
    }
    const auto by_pragma = stage_by_pragma(files);
    if (!by_pragma) return {{}, {{}, {by_pragma.error()}}};
    const std::optional<Stage> stage = *by_pragma ? *by_pragma : by_name;
    if (!stage) {
        return {{},
                {{},
                 {{.message = concat("cannot tell the stage: end the name in .", join(stage_extensions, " ."),
                                     ", or give -fshader-stage")}}}};
    }
    return {*stage, attempt && stage == by_name ? std::move(*attempt) : compile_as(*stage, files, options)};
}

/// Only glslang knows a reference's alignment, so it is asked to compile a plain step through each one that moves.
PointerSteps pointer_steps_of(const Words& module, Stage stage, ProbedFiles& files) {
    constexpr std::string_view function = "shaderc_cook_step";
    PointerSteps steps(module);
    CompileOptions options = files.request().options;
    options.debug = DebugInfo::none;
    std::string text = "\n\n#extension GL_EXT_buffer_reference2 : enable\n";
    const std::set<std::string> pointees = steps.moved();
    if (pointees.empty()) return steps;
    for (const std::string& pointee : pointees) {
        append(text, "#undef ", pointee, "\nvoid ", function, '(', pointee, ' ', function, "_p, int ", function,
               "_i) { ", function, "_p += ", function, "_i; }\n");
    }
    const FrontendResult probe = compile_as(stage, files, options, text);
    if (probe.module.empty()) throw ModuleError("cannot work out how far the buffer references step");
    steps.confirm_by(PointerSteps(probe.module, function));
    return steps;
}

}  // namespace

FrontendResult glsl_to_spirv(ProbedFiles& files) {
    const CompileOptions& options = files.request().options;
    if (auto checked = check_before_parsing(*files.stage_file().source, options); !checked)
        return {{}, {checked.error()}};
    auto [stage, result] = compile_as_its_stage(files);
    if (!result.module.empty() && options.reflect) result.steps = pointer_steps_of(result.module, stage, files);
    return std::move(result);
}

PreprocessedStage preprocess_glsl(ProbedFiles& files, const NameOfPath& name_of) {
    const ProbedFiles::File& file = files.stage_file();
    const CompileOptions& options = files.request().options;
    if (auto checked = check_before_parsing(*file.source, options); !checked) return {{}, {checked.error()}};
    const auto by_pragma = options.stage ? options.stage : stage_by_pragma(files);
    if (!by_pragma) return {{}, {by_pragma.error()}};
    const Stage stage = by_pragma->value_or(stage_of_file(file.probe.path).value_or(Stage::vertex));
    ConfiguredShader shader(stage, file.source->text, file.name, options, start_of_source_mark(options));
    Includer includer(files, *shader);
    std::string text;
    const bool is_done = shader.preprocess(includer, text);
    PreprocessedStage result{{}, parse_info_log(shader->getInfoLog(), includer.failure())};
    if (is_done) result.text = as_glslc_prints(text, files, name_of);
    return result;
}

void warm_up_compiler(const std::string& version) {
    if (version.empty()) return;
    const std::string text = concat("#version ", version, "\nvoid main() {}\n");
    const std::string name = "warm-up";
    const CompileOptions options;
    ConfiguredShader shader(Stage::vertex, text, name, options);
    glslang::TShader::ForbidIncluder includer;
    shader.parse(includer);
}

}  // namespace shaderc_cook
