#include "compiler/frontend.hpp"

#include <glslang/Public/ResourceLimits.h>
#include <glslang/SPIRV/GlslangToSpv.h>

#include "compiler/info_log.hpp"
#include "compiler/shield.hpp"
#include "compiler/toolchain.hpp"
#include "runtime/strings.hpp"

namespace shaderc_cook {
namespace {

constexpr int default_glsl_version = 110;

EShLanguage language_of(Stage stage) {
    constexpr std::array languages{EShLangVertex,   EShLangTessControl, EShLangTessEvaluation, EShLangGeometry,
                                   EShLangFragment, EShLangCompute,     EShLangTask,           EShLangMesh,
                                   EShLangRayGen,   EShLangIntersect,   EShLangAnyHit,         EShLangClosestHit,
                                   EShLangMiss,     EShLangCallable};
    return languages.at(static_cast<std::size_t>(stage));
}

EShMessages messages_for(const CompileOptions& options) {
    return static_cast<EShMessages>(EShMsgSpvRules | EShMsgVulkanRules | EShMsgCascadingErrors |
                                    (options.debug == DebugInfo::none ? EShMsgDefault : EShMsgDebugInfo));
}

/// A glslang shader together with the strings that it points to.
class ConfiguredShader {
public:
    ConfiguredShader(Stage stage, const std::string& text, const std::string& name, const CompileOptions& options)
        : text_(text.c_str()),
          length_(static_cast<int>(text.size())),
          name_(name.c_str()),
          shader_(language_of(stage)) {
        [[maybe_unused]] static const bool initialized = glslang::InitializeProcess();
        for (const Define& define : options.defines)
            append(preamble_, "#define ", define.name, ' ', define.value, '\n');
        preamble_ = shield_text(preamble_ + "#extension GL_GOOGLE_include_directive : enable\n");
        shader_.setPreamble(preamble_.c_str());
        shader_.setStringsWithLengthsAndNames(&text_, &length_, &name_, 1);
        shader_.setEnvInput(glslang::EShSourceGlsl, language_of(stage), glslang::EShClientVulkan, 100);
        // Both enums hold their version as Vulkan and SPIR-V pack it.
        shader_.setEnvClient(glslang::EShClientVulkan, static_cast<glslang::EShTargetClientVersion>(
                                                           1 << 22 | static_cast<int>(options.target_env) << 12));
        shader_.setEnvTarget(glslang::EShTargetSpv, static_cast<glslang::EShTargetLanguageVersion>(
                                                        1 << 16 | static_cast<int>(options.spirv_version()) << 8));
        shader_.setDebugInfo(options.debug == DebugInfo::nonsemantic);
    }

    glslang::TShader& operator*() { return shader_; }
    glslang::TShader* operator->() { return &shader_; }

private:
    const char* text_;
    int length_;
    const char* name_;
    std::string preamble_;
    glslang::TShader shader_;
};

/// The argument of the first `#pragma shader_stage(...)` in force. It costs a preprocessing pass.
std::optional<std::string> stage_pragma(ProbedFiles& files) {
    const ProbedFiles::File& file = files.stage_file();
    if (file.source->text.find("shader_stage") == std::string::npos) return std::nullopt;
    const CompileOptions& options = files.request().options;
    ConfiguredShader shader(Stage::vertex, file.source->text, file.name, options);
    Includer includer(files, *shader);
    std::string text;
    shader->preprocess(GetDefaultResources(), default_glsl_version, ENoProfile, false, false, messages_for(options),
                       &text, includer);
    constexpr std::string_view pragma = "#pragma shader_stage(";
    const std::size_t start = text.find(pragma);
    if (start == std::string::npos) return std::nullopt;
    return text.substr(start + pragma.size(), text.find(')', start) - start - pragma.size());
}

Result<Stage> choose_stage(ProbedFiles& files) {
    if (const auto forced = files.request().options.stage) return *forced;
    if (const auto name = stage_pragma(files)) {
        if (const auto stage = parse_stage(*name)) return *stage;
        return Diagnostic{.message = concat("#pragma shader_stage names an unknown stage: '", *name, '\'')};
    }
    if (const auto stage = stage_of_file(files.stage_file().probe.path)) return *stage;
    return Diagnostic{.message = concat("cannot tell the stage: end the name in .", join(stage_extensions, " ."),
                                        ", or give -fshader-stage")};
}

/// What glslang would report in misleading words, or not at all.
MaybeError check_before_parsing(const Source& source, const CompileOptions& options) {
    if (source.kind != FileKind::regular) {
        return Diagnostic{.message = source.kind == FileKind::missing ? "cannot read: no such file, or a broken link"
                                                                      : "cannot read: not a regular file"};
    }
    if (source.error) return Diagnostic{{}, source.error->line, source.error->message};
    if (trimmed(source.text).empty()) return Diagnostic{{}, 1, "the file is empty"};
    if (version_of(source.text).empty()) {
        return Diagnostic{{}, 1, "a stage must start with a #version line, such as \"#version 450\""};
    }
    if (options.target_env == TargetEnv::vulkan_1_4 && glslang::GetVersion().major < 15) {
        return Diagnostic{.message = concat("vulkan1.4 needs a newer glslang than ", glslang_version())};
    }
    return std::nullopt;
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

}  // namespace

FrontendResult glsl_to_spirv(ProbedFiles& files) {
    const ProbedFiles::File& file = files.stage_file();
    const CompileOptions& options = files.request().options;
    if (MaybeError error = check_before_parsing(*file.source, options)) return {{}, {*error}};
    const auto stage = choose_stage(files);
    if (!stage) return {{}, {stage.error()}};

    // glslang's memory pool is the thread's current one, so these steps run back to back, and the program dies first.
    ConfiguredShader shader(*stage, file.source->text, file.name, options);
    Includer includer(files, *shader);
    const bool is_parsed =
        shader->parse(GetDefaultResources(), default_glsl_version, false, messages_for(options), includer);
    glslang::TProgram program;
    program.addShader(&*shader);
    const bool is_linked = is_parsed && program.link(EShMsgDefault) && program.mapIO();
    FrontendResult result{{}, parse_info_log(concat(shader->getInfoLog(), program.getInfoLog()), includer.failure())};
    if (is_linked) generate(*program.getIntermediate(language_of(*stage)), options.debug, result);
    return result;
}

void warm_up_compiler(const std::string& version) {
    const std::string text = concat("#version ", version, "\nvoid main() {}\n");
    const std::string name = "warm-up";
    const CompileOptions options;
    ConfiguredShader shader(Stage::vertex, text, name, options);
    shader->parse(GetDefaultResources(), default_glsl_version, false, messages_for(options));
}

}  // namespace shaderc_cook
