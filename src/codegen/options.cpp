#include "codegen/options.hpp"

#include "codegen/cpp_text.hpp"
#include "runtime/diagnostics.hpp"
#include "runtime/value_type.hpp"

namespace shaderc_cook {

CodegenOptions merged(CodegenOptions base, const CodegenOptions& on_top) {
    if (!on_top.name_space.empty()) base.name_space = on_top.name_space;
    base.types.insert(base.types.end(), on_top.types.begin(), on_top.types.end());
    base.includes.insert(base.includes.end(), on_top.includes.begin(), on_top.includes.end());
    return base;
}

Result<void> check_namespace(std::string_view name) {
    const std::vector<std::string_view> parts = split(name, ':');
    bool is_valid = parts.size() % 2 == 1;
    for (std::size_t i = 0; i < parts.size(); ++i) {
        is_valid =
            is_valid && (i % 2 == 1 ? parts[i].empty() : is_identifier(parts[i]) && !is_reserved_in_cpp(parts[i]));
    }
    if (is_valid) return {};
    return fault('"', name, "\" is not a C++ namespace, such as game::shaders");
}

Result<void> check_type_mapping(std::string_view glsl, std::string_view cpp) {
    if (!parse_value_type(glsl) && glsl != "pointer") {
        return fault('"', glsl, "\" is not a GLSL scalar, vector or matrix type as sidecars spell it, or \"pointer\"");
    }
    const auto is_allowed = [](char c) {
        return is_word_character(c) || std::string_view(":<>, ").find(c) != std::string_view::npos;
    };
    const bool is_valid = !trimmed(cpp).empty() && std::ranges::all_of(cpp, is_allowed);
    if (is_valid) return {};
    return fault('"', cpp, "\" is not the name of a C++ type");
}

Result<void> check_header_include(std::string_view header) {
    const bool is_angled = header.starts_with('<') && header.ends_with('>');
    const std::string_view name = is_angled ? header.substr(1, header.size() - 2) : header;
    const auto is_forbidden = [](char c) {
        return static_cast<unsigned char>(c) < ' ' || c == '"' || c == '<' || c == '>' || c == '\\';
    };
    const bool is_valid = !name.empty() && std::ranges::none_of(name, is_forbidden);
    if (is_valid) return {};
    return fault('"', header, "\" is not a header's name, such as math/types.hpp or <glm/glm.hpp>");
}

}  // namespace shaderc_cook
