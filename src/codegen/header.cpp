#include "codegen/header.hpp"

#include "codegen/declarations.hpp"
#include "codegen/helper_types.hpp"
#include "runtime/name_parts.hpp"
#include "runtime/strings.hpp"

namespace shaderc_cook {
namespace {

constexpr std::string_view support_types = R"(namespace support {
struct Binding {
    ::std::uint32_t set;
    ::std::uint32_t binding;
    ::std::uint32_t count;  ///< 0 for a runtime-sized array that has no capacity.
    ::std::uint32_t type;   ///< A VkDescriptorType.
};

struct Range {
    ::std::uint32_t offset;
    ::std::uint32_t size;
};

/// As VkPushConstantRange.
struct PushRange {
    ::std::uint32_t stages;
    ::std::uint32_t offset;
    ::std::uint32_t size;
};

/// As VkSpecializationMapEntry.
struct MapEntry {
    ::std::uint32_t id;
    ::std::uint32_t offset;
    ::std::uint32_t size;
};

struct Define {
    const char* name;
    const char* value;
};

struct Permutation {
    const char* file;
    const char* variant;
    const Define* defines;
    ::std::size_t define_count;
    ::std::uint64_t stable_hash;
    ::std::uint64_t cpp_hash;
};

template <class Permutations>
constexpr const Permutation* find(const Permutations& all, ::std::initializer_list<Define> wanted, ::std::string_view variant) {
    for (const Permutation& one : all) {
        ::std::size_t found = 0;
        for (::std::size_t i = 0; i == found && i < one.define_count && one.define_count == wanted.size(); ++i) {
            for (const Define& define : wanted) {
                if (::std::string_view(define.name) == one.defines[i].name && ::std::string_view(define.value) == one.defines[i].value) found = i + 1;
            }
        }
        if (found == wanted.size() && found == one.define_count && variant == one.variant) return &one;
    }
    return nullptr;
}
}  // namespace support

)";

struct Item {
    const HeaderName* name;
    const Declarations* declared;
};

/// Writes a namespace for each stage or program, and one for each family of permutations.
class NamespaceWriter {
public:
    NamespaceWriter(std::vector<Item> items, std::string_view extension, const std::string& types)
        : items_(std::move(items)), extension_(extension), types_(types) {
        for (const Item& item : items_) {
            ++name_uses_[plain_name_of(*item.name)];
            ++declaration_uses_[item.declared];
        }
    }

    /// What several have alike goes once into `shared`, which stands in `types::support`.
    std::string write(std::string& shared) {
        std::map<std::string_view, std::vector<const Item*>> families;
        for (const Item& item : items_) {
            if (item.name->has_permutations) families[item.name->family].push_back(&item);
        }
        std::map<std::string, int> family_uses;
        for (const auto& [family, members] : families) ++family_uses[cpp_identifier(family)];
        std::string text;
        std::set<const Item*> written;
        for (const auto& [family, members] : families) {
            // A permutation that defines nothing has the family's name, and so shares its namespace.
            std::string name = cpp_identifier(family);
            const auto own =
                std::ranges::find_if(members, [&](const Item* item) { return name_for(*item->name) == name; });
            if (own == members.end() && (name_uses_.contains(name) || family_uses[name] > 1))
                name = with_hash(name, family);
            if (own != members.end()) written.insert(*own);
            text += in_namespace(name, family_text(members, own == members.end() ? nullptr : *own));
        }
        for (const Item& item : items_) {
            if (!written.contains(&item))
                text += in_namespace(name_for(*item.name), file_line(item) + body_of(*item.declared, shared));
        }
        return text;
    }

private:
    static std::string in_namespace(const std::string& name, const std::string& body) {
        return concat("\nnamespace ", name, " {\n", body, "}  // namespace ", name, '\n');
    }

    static std::string file_line(const Item& item) {
        return concat("inline constexpr char file[] = ", cpp_string(item.name->permutation.file), ";\n");
    }

    static std::string with_hash(const std::string& name, std::string_view text) {
        return concat(name, name.ends_with('_') ? "" : "_", to_hex(stable_hash(text)).substr(8));
    }

    static std::string entry_of(const HeaderName& name) {
        return name.is_one_of_several_entries ? '.' + name.permutation.variant : "";
    }

    [[nodiscard]] std::string plain_name_of(const HeaderName& name) const {
        const std::string& file = name.permutation.file;
        return cpp_identifier(file.substr(0, file.size() - extension_.size()) + entry_of(name));
    }

    /// Files whose names come out alike all get a hash, so that code written for one stops compiling rather than reach
    /// another.
    [[nodiscard]] std::string name_for(const HeaderName& name) const {
        const std::string plain = plain_name_of(name);
        return name_uses_.at(plain) == 1 ? plain : with_hash(plain, name.permutation.file + entry_of(name));
    }

    std::string body_of(const Declarations& declared, std::string& shared) {
        NameScope scope;
        if (declaration_uses_[&declared] == 1) return cpp_text_of(declared, types_, scope);
        const std::string name = "interface_" + to_hex(declared.stable_hash);
        if (shared_.insert(&declared).second) shared += in_namespace(name, cpp_text_of(declared, types_, scope));
        return concat("using namespace ", types_, "support::", name, ";\n");
    }

    [[nodiscard]] std::string family_text(const std::vector<const Item*>& members, const Item* own) const {
        std::vector<const Declarations*> distinct;
        std::set<const Declarations*> seen;
        for (const Item* item : members) {
            if (seen.insert(item->declared).second) distinct.push_back(item->declared);
        }
        NameScope scope;
        std::string text = own != nullptr ? file_line(*own) : "";
        text += cpp_text_of(common_to(distinct, own != nullptr ? own->declared : nullptr), types_, scope);

        const std::string defines_name = scope.make_up("permutation_defines");
        const std::string table_name = scope.make_up("permutations");
        const std::string support = types_ + "support::";
        std::string defines;
        std::string rows;
        std::size_t first_define = 0;
        for (const Item* item : members) {
            const Permutation& permutation = item->name->permutation;
            append(rows, "    {", cpp_string(permutation.file), ", ", cpp_string(permutation.variant), ", ",
                   defines_name, " + ", first_define, ", ", permutation.defines.size(), ", 0x",
                   to_hex(item->declared->stable_hash), "ULL, 0x", to_hex(item->declared->cpp_hash), "ULL},\n");
            defines += "   ";
            for (const Define& define : permutation.defines)
                append(defines, " {", cpp_string(define.name), ", ", cpp_string(define.value), "},");
            defines += '\n';
            first_define += permutation.defines.size();
        }
        return concat(text, "inline constexpr ", support, "Define ", defines_name, "[]{\n", defines,
                      "    {},\n};\ninline constexpr ", support, "Permutation ", table_name, "[]{\n", rows,
                      "};\nconstexpr const ", support, "Permutation* ", scope.make_up("find"),
                      "(::std::initializer_list<", support,
                      "Define> defines, ::std::string_view variant = {}) {\n    return ", support, "find(", table_name,
                      ", defines, variant);\n}\n");
    }

    const std::vector<Item> items_;
    const std::string_view extension_;
    const std::string& types_;
    std::map<std::string, int> name_uses_{{"types", 1}, {"programs", 1}, {"embedded", 1}};
    std::map<const Declarations*, int> declaration_uses_;
    std::set<const Declarations*> shared_;
};

/// For each GLSL name that only one type has.
std::string plain_names(const StructTypes& structs) {
    NameScope scope;
    for (const std::string_view name : split(helper_names, ' ')) scope.take(name);
    for (const auto& [name, types] : structs.names()) scope.reserve(name);
    std::string text = "\n";
    for (const auto& [name, types] : structs.names()) {
        if (types.size() == 1 && !name.empty()) append(text, "using ", scope.take(name), " = ", *types.begin(), ";\n");
    }
    for (const std::string name : {"Binding", "Range"}) {
        if (!structs.names().contains(name)) append(text, "using support::", name, ";\n");
    }
    return text;
}

using DeclarationsByHash = std::map<std::uint64_t, Declarations>;  ///< Permutations mostly share their interfaces.

DeclarationsByHash declare_stages(std::span<const HeaderStage> stages, StructTypes& structs, const std::string& types) {
    DeclarationsByHash declared;
    for (const HeaderStage& stage : stages) {
        if (!declared.contains(stage.sidecar->stable_hash))
            declared[stage.sidecar->stable_hash] = declarations_of(stage.sidecar->reflection, structs, types);
    }
    return declared;
}

DeclarationsByHash declare_programs(std::span<const HeaderProgram> programs, const DeclarationsByHash& of_stages,
                                    const std::string& types) {
    DeclarationsByHash declared;
    for (const HeaderProgram& program : programs) {
        if (declared.contains(program.program->stable_hash)) continue;
        std::vector<const Reflection*> stages;
        std::vector<const Declarations*> stage_declarations;
        for (const Sidecar* stage : program.stages) {
            stages.push_back(&stage->reflection);
            stage_declarations.push_back(&of_stages.at(stage->stable_hash));
        }
        declared[program.program->stable_hash] = declarations_of(*program.program, stages, stage_declarations, types);
    }
    return declared;
}

}  // namespace

std::string generate_header(std::span<const HeaderStage> stages, std::span<const HeaderProgram> programs,
                            const CodegenOptions& options) {
    const std::string name_space = options.effective_namespace();
    const std::string types = concat("::", name_space, "::types::");
    StructTypes survey(options, nullptr);
    declare_stages(stages, survey, types);
    StructTypes structs(options, &survey.needs());
    const DeclarationsByHash of_stages = declare_stages(stages, structs, types);
    const DeclarationsByHash of_programs = declare_programs(programs, of_stages, types);

    std::vector<Item> stage_items;
    std::vector<Item> program_items;
    for (const HeaderStage& stage : stages)
        stage_items.push_back({&stage.name, &of_stages.at(stage.sidecar->stable_hash)});
    for (const HeaderProgram& program : programs)
        program_items.push_back({&program.name, &of_programs.at(program.program->stable_hash)});
    std::string shared;
    const std::string stage_text = NamespaceWriter(std::move(stage_items), module_suffix, types).write(shared);
    const std::string program_text = NamespaceWriter(std::move(program_items), program_suffix, types).write(shared);

    std::string text = concat(generated_banner, "#pragma once\n\n");
    for (const std::string_view header :
         split("array cstddef cstdint cstring initializer_list limits string_view type_traits", ' '))
        append(text, "#include <", header, ">\n");
    for (const std::string& header : options.includes)
        append(text, "#include ", header.starts_with('<') ? header : concat('"', header, '"'), '\n');
    std::string body =
        concat("\nnamespace ", name_space, " {\nnamespace types {\n\n", support_types, structs.definitions(),
               plain_names(structs),
               shared.empty() ? "" : concat("\nnamespace support {\n", shared, "\n}  // namespace support\n"),
               "\n}  // namespace types\n", stage_text);
    if (!programs.empty()) append(body, "\nnamespace programs {\n", program_text, "\n}  // namespace programs\n");
    append(body, "\n}  // namespace ", name_space, "\n\n");

    // The user's own types come first, since their names may be macros, or start with `types::`.
    const std::string mapped = structs.mapped_types();
    return concat(text, "\n// NOLINTBEGIN\n",
                  mapped.empty() ? "" : concat("namespace ", name_space, " {\n", mapped, "}\n\n"),
                  shielded_from_macros(body), "// NOLINTEND\n");
}

}  // namespace shaderc_cook
