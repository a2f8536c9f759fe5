#include "codegen/header.hpp"

#include "codegen/struct_types.hpp"
#include "runtime/bindings.hpp"
#include "runtime/strings.hpp"
#include "shaderc_cook/program.hpp"
#include "shaderc_cook/stable_hash.hpp"

namespace shaderc_cook {
namespace {

constexpr std::string_view constant_types = R"(struct Binding {
    ::std::uint32_t set;
    ::std::uint32_t binding;
    ::std::uint32_t count;  ///< 0 for a runtime-sized array.
};

struct Range {
    ::std::uint32_t offset;
    ::std::uint32_t size;
};

)";

std::string hash_constant(std::string_view name, std::uint64_t hash) {
    return concat("inline constexpr ::std::uint64_t ", name, " = 0x", to_hex(hash), "ULL;\n");
}

/// A namespace of constants, one for each element that has a name.
template <class Element, class ValueOf>
std::string constants(std::string_view group, std::string_view type, const std::vector<Element>& elements,
                      ValueOf value_of) {
    std::string text;
    NameScope scope;
    for (const Element& element : elements) scope.reserve(element.name);
    for (const Element& element : elements) {
        if (!element.name.empty())
            append(text, "inline constexpr ", type, ' ', scope.take(element.name), '{', value_of(element), "};\n");
    }
    return text.empty() ? text : concat("namespace ", group, " {\n", text, "}\n");
}

/// A name that has two layouts within the stage is prefixed with its block's.
std::string aliases(const std::vector<NamedType>& named, const std::string& types) {
    NameScope scope;
    for (const char* taken : {"stable_hash", "file", "workgroup_size", "workgroup_size_id", "bindings",
                              "push_constants", "inputs", "outputs", "spec_ids"}) {
        scope.take(taken);
    }
    std::map<std::string, std::set<std::string>> layouts;
    for (const NamedType& type : named) {
        layouts[type.glsl_name].insert(type.cpp_name);
        scope.reserve(type.glsl_name);
    }
    std::set<std::pair<std::string, std::string>> written;
    std::string text;
    for (const NamedType& type : named) {
        const bool is_clear = layouts[type.glsl_name].size() == 1 || type.glsl_name == type.block;
        const std::string alias = is_clear ? type.glsl_name : concat(type.block, '_', type.glsl_name);
        if (written.emplace(alias, type.cpp_name).second)
            append(text, "using ", is_clear ? scope.take(alias) : scope.make_up(alias), " = ", types, type.cpp_name,
                   ";\n");
    }
    return text;
}

std::string workgroup_constants(const Reflection& stage) {
    if (!stage.workgroup_size) return {};
    std::string text =
        concat("inline constexpr ::std::uint32_t workgroup_size[3]{", join(*stage.workgroup_size, ", "), "};\n");
    std::string ids;
    for (std::size_t axis = 0; axis < stage.workgroup_size_spec.size(); ++axis) {
        const std::string& size = stage.workgroup_size_spec[axis];
        if (size.starts_with('$'))
            append(ids, "inline constexpr ::std::uint32_t ", "xyz"[axis], '{', size.substr(1), "};\n");
    }
    return ids.empty() ? text : concat(text, "namespace workgroup_size_id {\n", ids, "}\n");
}

std::string stage_body(const HeaderStage& stage, StructTypes& structs, const std::string& types) {
    const Reflection& reflection = *stage.reflection;
    std::vector<NamedType> named;
    for (const Resource& resource : reflection.resources) {
        const bool is_uniform = resource.type == DescriptorType::uniform_buffer;
        if (resource.buffer)
            structs.add_block(*resource.buffer, is_uniform ? BlockKind::uniform : BlockKind::storage, named);
    }
    for (const InlineBlock& block : reflection.push_constants)
        structs.add_block(block.buffer, BlockKind::push_constants, named);
    for (const InlineBlock& block : reflection.shader_records)
        structs.add_block(block.buffer, BlockKind::shader_record, named);
    for (const BufferLayout& pointee : reflection.pointees) structs.add_block(pointee, BlockKind::storage, named);

    constexpr std::string_view number = "::std::uint32_t";
    const auto location = [](const Variable& variable) { return variable.location; };
    return concat(hash_constant("stable_hash", stage.stable_hash), workgroup_constants(reflection),
                  aliases(named, types),
                  constants("bindings", types + "Binding", reflection.resources,
                            [](const Resource& r) { return concat(r.set, ", ", r.binding, ", ", r.array_count); }),
                  constants("push_constants", types + "Range", reflection.push_constants,
                            [](const InlineBlock& block) {
                                const PushConstantRange range = push_range_of(block);
                                return concat(range.offset, ", ", range.size);
                            }),
                  constants("inputs", number, reflection.inputs, location),
                  constants("outputs", number, reflection.outputs, location),
                  constants("spec_ids", number, reflection.spec_constants, [](const SpecConstant& c) { return c.id; }));
}

/// A namespace for each file, named after it. Files whose names come out alike all get a hash, so that code written
/// for one stops compiling rather than reach another.
template <class Entry, class BodyOf>
std::string namespaces_for(std::span<const Entry> entries, std::string_view extension, BodyOf body_of) {
    const auto name_for = [&](const Entry& entry) {
        std::string name = entry.file.substr(0, entry.file.size() - extension.size());
        if constexpr (requires { entry.entry; }) append(name, entry.entry.empty() ? "" : ".", entry.entry);
        return cpp_identifier(name);
    };
    std::map<std::string, int> uses{{"types", 1}, {"programs", 1}, {"embedded", 1}};
    for (const Entry& entry : entries) ++uses[name_for(entry)];
    std::string text;
    for (const Entry& entry : entries) {
        std::string name = name_for(entry);
        if (uses[name] > 1) append(name, name.ends_with('_') ? "" : "_", to_hex(stable_hash(entry.file)).substr(8));
        append(text, "\nnamespace ", name, " {\ninline constexpr char file[] = ", cpp_string(entry.file), ";\n",
               body_of(entry), "}  // namespace ", name, '\n');
    }
    return text;
}

}  // namespace

std::string generate_header(std::span<const HeaderStage> stages, std::span<const HeaderProgram> programs,
                            const CodegenOptions& options) {
    const std::string name_space = options.effective_namespace();
    const std::string types = concat("::", name_space, "::types::");
    StructTypes structs(options);
    std::map<std::uint64_t, std::string> bodies;  // Permutations mostly share their interfaces.
    const std::string stage_text = namespaces_for(stages, ".spv", [&](const HeaderStage& stage) -> const std::string& {
        std::string& body = bodies[stage.stable_hash];
        if (body.empty()) body = stage_body(stage, structs, types);
        return body;
    });
    const std::string program_text = namespaces_for(programs, program_suffix, [](const HeaderProgram& program) {
        return hash_constant("stable_hash", program.stable_hash) +
               hash_constant("pipeline_layout_hash", program.pipeline_layout_hash);
    });

    std::string text =
        concat(generated_banner, "#pragma once\n\n#include <array>\n#include <cstddef>\n#include <cstdint>\n",
               options.types.empty() ? "" : "#include <cstring>\n#include <type_traits>\n");
    for (const std::string& header : options.includes)
        append(text, "#include ", header.starts_with('<') ? header : concat('"', header, '"'), '\n');
    std::string body = concat("\nnamespace ", name_space, " {\nnamespace types {\n\n", constant_types,
                              structs.definitions(), "\n}  // namespace types\n", stage_text);
    if (!programs.empty()) append(body, "\nnamespace programs {\n", program_text, "\n}  // namespace programs\n");
    append(body, "\n}  // namespace ", name_space, "\n\n");
    // The user's own types come first, since their names may be macros.
    const std::string mapped = structs.mapped_types();
    return concat(text, "\n// NOLINTBEGIN\n",
                  mapped.empty() ? "" : concat("namespace ", name_space, "::types {\n", mapped, "}\n\n"),
                  shielded_from_macros(body), "// NOLINTEND\n");
}

}  // namespace shaderc_cook
