#include "codegen/embed.hpp"

#include <charconv>
#include <cstring>
#include <numeric>

#include "codegen/cpp_text.hpp"
#include "runtime/strings.hpp"

namespace shaderc_cook {
namespace {

constexpr std::string_view declarations_text = R"(
struct Module {
    ::std::string_view file;  ///< From the output folder, such as "pbr/lit.frag.FOG-1.spv".
    const ::std::uint32_t* code;
    ::std::size_t size_bytes;
    ::std::string_view sidecar;  ///< JSON, for shaderc_cook::parse_sidecar. Empty without reflection.
};

struct Define {
    ::std::string_view name;
    ::std::string_view value;
};

/// Every module, in the order of their file names.
const Module* begin();
const Module* end();

/// By file name, or by source name ("pbr/lit.frag") for a module with no defines or variant. Null if there is none.
const Module* find(::std::string_view name);

/// By source name, and the matrix's defines in any order. Null if there is none.
const Module* find(::std::string_view source, const Define* defines, ::std::size_t count, ::std::string_view variant = {});
const Module* find(::std::string_view source, ::std::initializer_list<Define> defines, ::std::string_view variant = {});
)";

constexpr std::string_view lookups = R"(
const Module* begin() { return modules; }
const Module* end() { return modules + module_count; }

const Module* find(::std::string_view name) {
    const Module* found = ::std::partition_point(begin(), end(), [&](const Module& m) { return m.file < name; });
    return found != end() && found->file == name ? found : find(name, nullptr, 0, {});
}

const Module* find(::std::string_view source, const Define* defines, ::std::size_t count, ::std::string_view variant) {
    ::std::vector<Define> sorted(defines, defines + count);
    ::std::sort(sorted.begin(), sorted.end(), [](const Define& a, const Define& b) { return a.name < b.name; });
    ::std::string key = ::std::string(source).append("|").append(variant);
    for (const Define& define : sorted) key.append("|").append(define.name).append("=").append(define.value);
    const Key* last = keys + module_count;
    const Key* found = ::std::partition_point(keys, last, [&](const Key& k) { return k.text < key; });
    return found != last && found->text == key ? modules + found->module : nullptr;
}

const Module* find(::std::string_view source, ::std::initializer_list<Define> defines, ::std::string_view variant) {
    return find(source, defines.begin(), defines.size(), variant);
}
)";

/// With its length, so that the compiler need not count at compile time.
std::string cpp_view(std::string_view text) { return concat('{', cpp_string(text), ", ", text.size(), '}'); }

/// In decimal: most words are small, and compile time follows the size of the text.
void append_words(std::string& text, std::string_view module) {
    std::array<char, 12> digits{};
    for (std::size_t i = 0; i < module.size() / 4; ++i) {
        std::uint32_t word = 0;
        std::memcpy(&word, &module[4 * i], 4);
        if (i % 20 == 0) text += "\n    ";
        text.append(digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), word).ptr)
            .append(1, ',');
    }
}

/// As characters where a literal would be longer than compilers have to accept.
std::string text_initializer(std::string_view text) {
    if (text.size() < 65000) return "\n    " + cpp_string(text);
    std::string list = " {";
    for (std::size_t i = 0; i < text.size(); ++i) {
        const auto byte = static_cast<unsigned char>(text[i]);
        append(list, i % 20 == 0 ? "\n    " : "", byte < 128 ? concat(int{byte}) : concat("char(", int{byte}, ')'),
               ',');
    }
    return list + "0}";
}

}  // namespace

std::string embed_header_path(std::string_view source_path) {
    const std::size_t dot = source_path.rfind('.');
    const bool has_extension = dot != std::string_view::npos && source_path.find('/', dot) == std::string_view::npos;
    return concat(has_extension ? source_path.substr(0, dot) : source_path, "_embedded.hpp");
}

void EmbedWriter::add(const std::string& source, const Permutation& permutation, const std::string& module,
                      const std::string& sidecar) {
    const auto [code, is_new_code] = modules_.try_emplace(module, modules_.size());
    if (is_new_code) {
        append(arrays_, "\nconst ::std::uint32_t code_", code->second, "[] = {");
        append_words(arrays_, module);
        arrays_ += "\n};\n";
    }
    const auto [json, is_new_json] = sidecars_.try_emplace(sidecar, sidecars_.size());
    if (is_new_json) append(arrays_, "\nconst char sidecar_", json->second, "[] =", text_initializer(sidecar), ";\n");

    std::string key = concat(source, '|', permutation.variant);
    for (const Define& define : permutation.defines) append(key, '|', define.name, '=', define.value);
    rows_.push_back({permutation.file, std::move(key),
                     concat("    {", cpp_view(permutation.file), ", code_", code->second, ", ", module.size(),
                            ", {sidecar_", json->second, ", ", sidecar.size(), "}},\n")});
}

std::string EmbedWriter::declared_body() const {
    return concat(
        "#include <cstddef>\n#include <cstdint>\n#include <initializer_list>\n#include <string_view>\n\nnamespace ",
        name_space_, " {\n", declarations_text, "\n}  // namespace ", name_space_, '\n');
}

std::string EmbedWriter::declarations() const { return concat(generated_banner, "#pragma once\n\n", declared_body()); }

std::string EmbedWriter::source() const {
    std::vector<Row> rows = rows_;
    std::stable_sort(rows.begin(), rows.end(), [](const Row& a, const Row& b) { return a.file < b.file; });
    std::vector<std::size_t> by_key(rows.size());
    std::iota(by_key.begin(), by_key.end(), std::size_t{0});
    std::sort(by_key.begin(), by_key.end(), [&](std::size_t a, std::size_t b) { return rows[a].key < rows[b].key; });

    // It repeats the declarations, and so compiles alone. Each table ends in an empty row, as C++ has no empty arrays.
    std::string text =
        concat(generated_banner, "#include <algorithm>\n#include <string>\n#include <vector>\n", declared_body(),
               "\nnamespace ", name_space_, " {\nnamespace {\n", arrays_,
               "\nconstexpr ::std::size_t module_count = ", rows.size(), ";\n\nconstexpr Module modules[] = {\n");
    for (const Row& row : rows) text += row.initializer;
    text +=
        "    {},\n};\n\nstruct Key {\n    ::std::string_view text;\n    ::std::size_t module;\n};\n\nconstexpr Key "
        "keys[] = {\n";
    for (const std::size_t row : by_key) append(text, "    {", cpp_view(rows[row].key), ", ", row, "},\n");
    append(text, "    {},\n};\n\n}  // namespace\n", lookups, "\n}  // namespace ", name_space_, '\n');
    return text;
}

}  // namespace shaderc_cook
