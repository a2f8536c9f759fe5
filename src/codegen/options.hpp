// The user's choices for generated C++. Their text is pasted into code, so each has a check.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "shaderc_cook/result.hpp"

namespace shaderc_cook {

struct TypeMapping {
    std::string glsl{};
    std::string cpp{};
};

template <>
inline constexpr auto fields<TypeMapping> =
    field_list(field("glsl", &TypeMapping::glsl), field("cpp", &TypeMapping::cpp));

struct CodegenOptions {
    std::string name_space{};          ///< Empty for the default.
    std::vector<TypeMapping> types{};  ///< The last one for a type counts.
    std::vector<std::string> includes{};

    [[nodiscard]] std::string effective_namespace() const { return name_space.empty() ? "shaders" : name_space; }
};

template <>
inline constexpr auto fields<CodegenOptions> =
    field_list(field("namespace", &CodegenOptions::name_space), field("types", &CodegenOptions::types),
               field("includes", &CodegenOptions::includes));

CodegenOptions merged(CodegenOptions base, const CodegenOptions& on_top);

/// The errors have only a message.
Result<void> check_namespace(std::string_view name);
Result<void> check_type_mapping(std::string_view glsl, std::string_view cpp);
Result<void> check_header_include(std::string_view header);

}  // namespace shaderc_cook
