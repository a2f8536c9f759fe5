#include "codegen/embed.hpp"

#include <charconv>
#include <map>

#include "codegen/cpp_text.hpp"
#include "codegen/embed_text.hpp"
#include "runtime/layout_rules.hpp"
#include "runtime/strings.hpp"
#include "runtime/vulkan_values.hpp"

namespace shaderc_cook {
namespace {

bool is_c_source(std::string_view path) { return path.ends_with(".c"); }

/// In decimal: most words are small, and compile time follows the size of the text.
void append_words(std::string& text, std::string_view bytes) {
    std::array<char, 12> digits{};
    for (std::size_t i = 0; i < bytes.size() / 4; ++i) {
        std::uint32_t word = 0;
        std::memcpy(&word, &bytes[4 * i], 4);
        if (i % 20 == 0) text += "\n    ";
        text.append(digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), word).ptr)
            .append(1, ',');
    }
}

/// What differs between C and C++.
class Language {
public:
    Language(bool is_c, const CodegenOptions& options)
        : is_c_(is_c), name_space_(options.effective_namespace() + "::embedded") {
        const std::string outer = is_c ? options.effective_namespace() : "";
        for (const std::string_view part : split(outer, ':')) append(prefix_, part, part.empty() ? "" : "_");
    }

    /// `$` is where C++ has a default argument.
    [[nodiscard]] std::string filled_in(std::string_view code) const {
        std::string text;
        for (const char c : code) {
            if (c == '@') {
                text += prefix_;
            } else if (c == '$') {
                text += is_c_ ? "" : " = {}";
            } else {
                text += c;
            }
        }
        return text;
    }

    /// `more` stands in the same namespace.
    [[nodiscard]] std::string declarations(std::string_view more) const {
        const std::string includes = "#include <stddef.h>\n#include <stdint.h>\n";
        if (is_c_)
            return concat(includes, "\n#ifdef __cplusplus\nextern \"C\" {\n#endif\n\ntypedef const char* ", prefix_,
                          "Text;\n", filled_in(embed_types), more, "\n#ifdef __cplusplus\n}\n#endif\n");
        return concat(includes, "\n#include <initializer_list>\n#include <string_view>\n\n// NOLINTBEGIN\nnamespace ",
                      name_space_, " {\n\nusing Text = ::std::string_view;\n", filled_in(embed_types), embed_overloads,
                      more, "\n}  // namespace ", name_space_, "\n// NOLINTEND\n");
    }

    [[nodiscard]] std::string header() const {
        if (!is_c_) return concat(generated_banner, "#pragma once\n\n", declarations({}));
        return concat(generated_banner, "#ifndef ", prefix_, "EMBEDDED_H\n#define ", prefix_, "EMBEDDED_H\n\n",
                      declarations({}), "\n#endif\n");
    }

    /// It repeats the declarations, and so compiles alone.
    [[nodiscard]] std::string source(const std::string& tables) const {
        const std::string_view length = is_c_ ? "text ? strlen(text) : 0" : "text.size()";
        return concat(generated_banner, is_c_ ? "#include <string.h>\n" : "",
                      declarations(concat("\nstatic size_t length_of(", prefix_, "Text text) { return ", length,
                                          "; }\n", tables, filled_in(embed_lookups))));
    }

    /// For C++ with its length, so that the compiler need not count at compile time.
    [[nodiscard]] std::string text(const std::string& pointer, std::size_t length) const {
        return is_c_ ? pointer : concat('{', pointer, ", ", length, '}');
    }
    [[nodiscard]] std::string text(std::string_view literal) const { return text(cpp_string(literal), literal.size()); }

    /// As characters where a literal would be longer than compilers have to accept.
    [[nodiscard]] std::string char_array(std::string_view characters) const {
        if (characters.size() < (is_c_ ? 4095U : 65000U)) return "\n    " + cpp_string(characters);
        std::string list = " {";
        for (std::size_t i = 0; i < characters.size(); ++i) {
            const auto byte = static_cast<unsigned char>(characters[i]);
            append(list, i % 20 == 0 ? "\n    " : "",
                   byte < 128 ? concat(int{byte}) : concat("'\\", byte >> 6, byte >> 3 & 7, byte & 7, '\''), ',');
        }
        return list + "0}";
    }

    /// Neither language has empty arrays, so each table ends in this row.
    [[nodiscard]] std::string_view empty_row() const { return is_c_ ? "    {0},\n" : "    {},\n"; }
    [[nodiscard]] const std::string& prefix() const { return prefix_; }

private:
    bool is_c_;
    std::string name_space_;
    std::string prefix_;
};

class TableWriter {
public:
    TableWriter(const Catalog& catalog, const PackImage& pack, const Language& language)
        : catalog_(catalog), pack_(pack), language_(language) {}

    std::string write() && {
        text_ =
            "\ntypedef struct Key {\n    const char* text;\n    size_t position;\n} Key;\n\nstatic const uint32_t "
            "pack[] = {";
        append_words(text_, pack_.bytes);
        text_ += "\n};\n";
        const std::vector<std::uint32_t> stage_order = order_by_file(catalog_.stages);
        row_of_stage_.resize(stage_order.size());
        for (std::size_t row = 0; row < stage_order.size(); ++row) row_of_stage_[stage_order[row]] = row;
        add_table("module", "Module", catalog_.stages, stage_order);
        add_table("program", "Program", catalog_.programs, order_by_file(catalog_.programs));
        return std::move(text_);
    }

private:
    /// Defines each distinct array once, and returns its name.
    std::string array(std::string_view type, const std::string& initializer) {
        const auto [known, is_new] = arrays_.try_emplace({std::string(type), initializer}, arrays_.size());
        std::string name = concat("data_", known->second);
        if (is_new) append(text_, "\nstatic const ", language_.filled_in(type), ' ', name, "[] =", initializer, ";\n");
        return name;
    }

    /// As two initializers: a pointer and a count.
    std::string list(std::string_view type, const std::vector<std::string>& elements) {
        return concat(elements.empty() ? "NULL" : array(type, concat(" {", join(elements, ", "), '}')), ", ",
                      elements.size());
    }

    std::string json(const std::string& text) {
        return language_.text(array("char", language_.char_array(text)), text.size());
    }

    std::string row_for(const CatalogStage& stage) {
        Sidecar sidecar = stage.sidecar != nullptr ? *stage.sidecar : Sidecar{};
        sidecar.spirv_hash = stage.spirv_hash;
        const std::uint32_t word = pack_.module_words[static_cast<std::size_t>(&stage - catalog_.stages.data())];
        return concat(language_.text(stage.file), ", pack + ", word, ", ", stage.module->size(), ", ",
                      json(stage.sidecar != nullptr ? to_json(sidecar) : ""), ", ",
                      language_.text(sidecar.reflection.entry_point), ", ",
                      stage.sidecar != nullptr ? vulkan_value(sidecar.reflection.stage) : 0);
    }

    std::string row_for(const CatalogProgram& entry) {
        Program program = *entry.program;
        std::vector<std::string> modules;
        for (const std::uint32_t stage : entry.stages) {
            program.modules[modules.size()].file = module_as_seen_by(entry.file, catalog_.stages[stage].file);
            modules.push_back(concat("modules + ", row_of_stage_[stage]));
        }
        std::vector<std::string> set_flags;
        std::vector<std::string> bindings;
        for (const SetLayout& set : program.layout.sets) {
            set_flags.push_back(concat(vulkan_mask(effective_flags(set))));
            for (const Binding& b : set.bindings)
                bindings.push_back(concat('{',
                                          join(std::array{set.set, b.binding, vulkan_value(b.type), b.count,
                                                          vulkan_mask(b.stages), vulkan_mask(b.flags)},
                                               ", "),
                                          '}'));
        }
        std::vector<std::string> ranges;
        ranges.reserve(program.layout.push_constant_ranges.size());
        for (const PushConstantRange& range : program.layout.push_constant_ranges)
            ranges.push_back(concat('{', vulkan_mask(range.stages), ", ", range.offset, ", ", range.size, '}'));
        // In braces, so that the arrays are defined in this order with any compiler.
        return join(std::array{language_.text(entry.file), json(to_json(program)), list("@Module* const", modules),
                               list("uint32_t", set_flags), list("@Binding", bindings), list("@PushRange", ranges)},
                    ", ");
    }

    template <class Entry>
    void add_table(std::string_view noun, std::string_view type, const std::vector<Entry>& entries,
                   const std::vector<std::uint32_t>& order) {
        std::string rows;
        std::map<std::string_view, std::size_t> keys;
        for (std::size_t row = 0; row < order.size(); ++row) {
            const Entry& entry = entries[order[row]];
            append(rows, "    {", row_for(entry), "},\n");
            keys.emplace(entry.file, row);
            keys.emplace(entry.key, row);
        }
        append(text_, "\nenum { ", noun, "_count = ", order.size(), ", ", noun, "_key_count = ", keys.size(),
               " };\n\nstatic const ", language_.prefix(), type, ' ', noun, "s[] = {\n", rows, language_.empty_row(),
               "};\n\nstatic const Key ", noun, "_keys[] = {\n");
        for (const auto& [key, row] : keys) append(text_, "    {", cpp_string(key), ", ", row, "},\n");
        append(text_, language_.empty_row(), "};\n");
    }

    const Catalog& catalog_;
    const PackImage& pack_;
    const Language& language_;
    std::string text_;
    std::vector<std::size_t> row_of_stage_;
    std::map<std::pair<std::string, std::string>, std::size_t> arrays_;
};

}  // namespace

std::string embed_header_path(std::string_view source_path) {
    const std::size_t dot = source_path.rfind('.');
    const bool has_extension = dot != std::string_view::npos && source_path.find('/', dot) == std::string_view::npos;
    return concat(has_extension ? source_path.substr(0, dot) : source_path,
                  is_c_source(source_path) ? "_embedded.h" : "_embedded.hpp");
}

EmbeddedFiles generate_embedding(const Catalog& catalog, const PackImage& pack, std::string_view source_path,
                                 const CodegenOptions& options) {
    const Language language(is_c_source(source_path), options);
    return {language.source(TableWriter(catalog, pack, language).write()), language.header()};
}

}  // namespace shaderc_cook
