#include "outputs/output_kinds.hpp"

#include "codegen/cpp_text.hpp"
#include "compiler/instructions.hpp"
#include "outputs/findings.hpp"
#include "outputs/verify.hpp"
#include "platform/files.hpp"
#include "platform/paths.hpp"
#include "runtime/pack_format.hpp"
#include "runtime/strings.hpp"
#include "runtime/text.hpp"
#include "shaderc_cook/permutations.hpp"
#include "shaderc_cook/program.hpp"
#include "shaderc_cook/sidecar.hpp"

namespace shaderc_cook {
namespace {

/// Git and editors change line ends and encodings.
std::string text_of_head(std::string_view head) {
    auto text = decode_text(head);
    return text ? std::move(*text) : "";
}

bool has_keys(std::string_view head, std::initializer_list<std::string_view> keys) {
    const std::string text = text_of_head(head);
    return std::ranges::all_of(keys, [&](std::string_view key) { return text.contains(concat('"', key, '"')); });
}

bool is_sidecar(std::string_view head) { return has_keys(head, {"stableHash", "spirvHash"}); }
bool is_program(std::string_view head) { return has_keys(head, {"stableHash", "pipelineLayoutHash"}); }
bool is_index(std::string_view head) { return has_keys(head, {"stableHash", "permutations"}); }
bool is_generated_cpp(std::string_view head) { return text_of_head(head).starts_with(generated_banner); }
bool is_pack(std::string_view head) { return head.starts_with(pack_magic); }
bool is_saved_results(std::string_view head) { return head.starts_with(saved_results_magic); }
bool is_stamp(std::string_view /*head*/) { return false; }  // A stamp is empty.

/// Ours, or glslc's: one rule with neither variables nor commands, and perhaps an empty rule for each prerequisite.
bool is_depfile(std::string_view head) {
    const std::string text = text_of_head(head);
    const std::vector<std::string_view> lines = split(text, '\n');
    const std::string_view first = lines.front();
    const bool is_one_rule =
        lines.size() == 2 && first.contains(": ") && first.find('.', first.find(": ")) != std::string_view::npos;
    if (!is_one_rule && !first.ends_with(": \\") &&
        !first.substr(0, first.find_first_of(": ", paths_have_drives ? 2 : 0)).ends_with(module_suffix))
        return false;
    const auto is_only_names = [](std::string_view line) {
        return line.empty() || line.starts_with("  ") || line.ends_with(':');
    };
    // The last line may be cut short.
    return !text.contains('=') && !text.contains("\n\t") &&
           (lines.size() < 3 || std::all_of(lines.begin() + 1, lines.end() - 1, is_only_names));
}

bool is_report(std::string_view head) {
    std::string text = text_of_head(head);
    std::erase_if(text, [](char c) { return c == ' ' || c == '\n' || c == '\t'; });
    return text.starts_with(R"({"stages":[{"source":)") || text.starts_with(R"({"stages":[],"programs":)");
}

/// glslangValidator puts a comment with its version before them.
bool starts_with_words(std::string_view text) {
    text = trimmed(text);
    if (text.starts_with("//")) text = trimmed(text.substr(std::min(text.find('\n'), text.size())));
    return text.starts_with("{0x07230203") || text.starts_with("0x07230203");
}

/// A module in any of glslc's forms, or a stage with no trace of what a preprocessor removes.
bool is_listing(std::string_view head) {
    const std::string text = text_of_head(head);
    const auto mentions = [&](std::string_view part) { return text.contains(part); };
    if (starts_like_module(head) || text.starts_with("; SPIR-V") || starts_with_words(text)) return true;
    return (trimmed(text).starts_with("#version") || mentions("void main")) && !mentions("//") && !mentions("/*") &&
           !mentions("#define") && !mentions("#include") && !mentions("#if");
}

/// By OutputKind.
constexpr std::array<OutputTraits, 11> output_traits{{
    {"a module", module_suffix, false, starts_like_module, verify_stage, explain_module},
    {"a sidecar", sidecar_suffix, false, is_sidecar, verify_stage, explain_sidecar},
    {"a program file", program_suffix, true, is_program, verify_program, explain_program},
    {"a permutation index", permutations_suffix, false, is_index, verify_index},
    {"generated C++", "", false, is_generated_cpp},
    {"a depfile", "", true, is_depfile},
    {"a stamp", "", true, is_stamp},
    {"a report", "", true, is_report},
    {"a compiled or preprocessed stage", "", true, is_listing},
    {"a pack", "", false, is_pack, verify_pack},
    {"a file of results", "", false, is_saved_results},
}};

}  // namespace

const OutputTraits& traits_of(OutputKind kind) { return output_traits.at(static_cast<std::size_t>(kind)); }

std::optional<OutputKind> kind_of_name(std::string_view path) {
    for (std::size_t kind = 0; kind < output_traits.size(); ++kind) {
        const std::string_view suffix = output_traits[kind].suffix;
        if (!suffix.empty() && ends_with_any_case(path, suffix)) return static_cast<OutputKind>(kind);
    }
    return std::nullopt;
}

bool starts_like(const std::string& path, OutputKind kind) {
    bool recognised = false;
    std::ignore = read_in_pieces(path, [&](std::string_view head) {
        recognised = traits_of(kind).recognises(head);
        return false;
    });
    return recognised;
}

bool names_pack(const std::string& path) {
    return !kind_of_name(path) && (ends_with_any_case(path, pack_suffix) || starts_like(path, OutputKind::pack));
}

std::string sidecar_path_for(const std::string& path) {
    return path.ends_with(".json") ? path : concat(path, sidecar_suffix);
}

std::string module_path_for(const std::string& path) {
    if (!path.ends_with(sidecar_suffix)) return path;
    std::string module = path.substr(0, path.size() - sidecar_suffix.size());
    const std::size_t suffix = module.rfind(concat(module_suffix, '.'));
    const bool names_entry =
        !module.ends_with(module_suffix) && suffix != std::string::npos && suffix > folder_of(module).size();
    if (names_entry && stamp_of(module).kind == FileKind::missing) module.resize(suffix + module_suffix.size());
    return module;
}

}  // namespace shaderc_cook
