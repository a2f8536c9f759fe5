#pragma once

#include <glslang/Public/ShaderLang.h>

#include "shaderc_cook/compile_options.hpp"

namespace shaderc_cook {

EShLanguage language_of(Stage stage);

/// The options reach glslang as text in front of the source. In a preprocessed stage, this line follows the defines.
inline constexpr std::string_view include_extension_line = "#extension GL_GOOGLE_include_directive : enable\n";

/// A glslang shader with the options applied. The strings and options that it is given must outlive it.
class ConfiguredShader {
public:
    /// `before_source` comes after the pre-included files.
    ConfiguredShader(Stage stage, const std::string& text, const std::string& name, const CompileOptions& options,
                     std::string_view before_source = {});

    bool parse(glslang::TShader::Includer& includer);
    bool preprocess(glslang::TShader::Includer& includer, std::string& text);

    glslang::TShader& operator*() { return shader_; }
    glslang::TShader* operator->() { return &shader_; }

private:
    const CompileOptions& options_;
    const char* text_;
    int length_;
    const char* name_;
    std::string preamble_;
    glslang::TShader shader_;
};

}  // namespace shaderc_cook
