#include "compiler/glsl/configured_shader.hpp"

#include "compiler/glsl/resource_limits.hpp"
#include "compiler/glsl/shield.hpp"
#include "runtime/strings.hpp"

namespace shaderc_cook {
namespace {

EShMessages messages_for(const CompileOptions& options) {
    return static_cast<EShMessages>(EShMsgSpvRules | EShMsgVulkanRules | EShMsgCascadingErrors |
                                    (options.debug == DebugInfo::none ? EShMsgDefault : EShMsgDebugInfo));
}

int version_number_in(const std::string& standard) { return standard.empty() ? 110 : std::stoi(standard.substr(0, 3)); }

EProfile profile_in(const std::string& standard) {
    if (standard.ends_with("core")) return ECoreProfile;
    if (standard.ends_with("compatibility")) return ECompatibilityProfile;
    return standard.ends_with("es") ? EEsProfile : ENoProfile;
}

}  // namespace

EShLanguage language_of(Stage stage) {
    constexpr std::array languages{EShLangVertex,   EShLangTessControl, EShLangTessEvaluation, EShLangGeometry,
                                   EShLangFragment, EShLangCompute,     EShLangTask,           EShLangMesh,
                                   EShLangRayGen,   EShLangIntersect,   EShLangAnyHit,         EShLangClosestHit,
                                   EShLangMiss,     EShLangCallable};
    return languages.at(static_cast<std::size_t>(stage));
}

ConfiguredShader::ConfiguredShader(Stage stage, const std::string& text, const std::string& name,
                                   const CompileOptions& options, std::string_view before_source)
    : options_(options),
      text_(text.c_str()),
      length_(static_cast<int>(text.size())),
      name_(name.c_str()),
      shader_(language_of(stage)) {
    [[maybe_unused]] static const bool initialized = glslang::InitializeProcess();
    for (const Define& define : options.defines) append(preamble_, "#define ", define.name, ' ', define.value, '\n');
    preamble_ += include_extension_line;
    // The includer knows these by their order.
    for (std::size_t i = 0; i < options.pre_include.size(); ++i) preamble_ += "#include \"-include\"\n";
    preamble_ = shield_text(concat(preamble_, before_source));
    shader_.setPreamble(preamble_.c_str());
    shader_.setStringsWithLengthsAndNames(&text_, &length_, &name_, 1);
    shader_.setEnvInput(glslang::EShSourceGlsl, language_of(stage), glslang::EShClientVulkan, 100);
    // Both enums hold their version as Vulkan and SPIR-V pack it.
    shader_.setEnvClient(glslang::EShClientVulkan, static_cast<glslang::EShTargetClientVersion>(
                                                       1 << 22 | static_cast<int>(options.target_env) << 12));
    shader_.setEnvTarget(glslang::EShTargetSpv, static_cast<glslang::EShTargetLanguageVersion>(
                                                    1 << 16 | static_cast<int>(options.spirv_version()) << 8));
    shader_.setDebugInfo(options.debug == DebugInfo::nonsemantic);
    shader_.setAutoMapBindings(options.auto_bind_uniforms);
    shader_.setAutoMapLocations(options.auto_map_locations);
    shader_.setInvertY(options.invert_y);
    shader_.setNanMinMaxClamp(options.nan_clamp);
}

bool ConfiguredShader::parse(glslang::TShader::Includer& includer) {
    const TBuiltInResource resources = resources_with(options_.limits);
    const std::string& standard = options_.standard;
    return shader_.parse(&resources, version_number_in(standard), profile_in(standard), !standard.empty(), false,
                         messages_for(options_), includer);
}

bool ConfiguredShader::preprocess(glslang::TShader::Includer& includer, std::string& text) {
    const TBuiltInResource resources = resources_with(options_.limits);
    const std::string& standard = options_.standard;
    return shader_.preprocess(&resources, version_number_in(standard), profile_in(standard), !standard.empty(), false,
                              static_cast<EShMessages>(messages_for(options_) | EShMsgOnlyPreprocessor), &text,
                              includer);
}

}  // namespace shaderc_cook
