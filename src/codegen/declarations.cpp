#include "codegen/declarations.hpp"

#include "codegen/spec_constants.hpp"
#include "runtime/bindings.hpp"
#include "runtime/diagnostics.hpp"
#include "runtime/vulkan_values.hpp"
#include "shaderc_cook/cpp_hash.hpp"

namespace shaderc_cook {
namespace {

using Lines = std::vector<Declaration>;

constexpr std::string_view number_type = "::std::uint32_t";

Declaration constant_line(std::string_view group, std::string_view type, const std::string& name,
                          const std::string& value) {
    return {group, name, concat("inline constexpr ", type, ' ', name, value, ";\n")};
}

Declaration hash_line(const std::string& name, std::uint64_t hash) {
    return constant_line("", "::std::uint64_t", name, concat(" = 0x", to_hex(hash), "ULL"));
}

/// One for each element that has a name.
template <class Element, class ValueOf>
void add_constants(Lines& lines, std::string_view group, std::string_view type, const std::vector<Element>& elements,
                   ValueOf value_of) {
    NameScope scope;
    for (const Element& element : elements) scope.reserve(element.name);
    for (const Element& element : elements) {
        if (!element.name.empty())
            lines.push_back(constant_line(group, type, scope.take(element.name), concat('{', value_of(element), '}')));
    }
}

void add_bindings(Lines& lines, const std::vector<Resource>& resources, const std::string& types) {
    add_constants(lines, "bindings", types + "support::Binding", resources, [](const Resource& r) {
        return concat(r.set, ", ", r.binding, ", ", r.array_count, ", ", vulkan_value(r.type), " /* ", r.type, " */");
    });
}

/// A name that has two layouts within the stage is prefixed with its block's. Users' names come before those that
/// `scope` hands out later.
void add_aliases(Lines& lines, const std::vector<NamedType>& named, const std::string& types, NameScope& scope) {
    for (const char* taken : {"stable_hash", "file", "workgroup_size", "workgroup_size_id", "bindings",
                              "push_constants", "inputs", "outputs", "spec_ids"})
        scope.take(taken);
    std::map<std::string, std::set<std::string>> layouts;
    for (const NamedType& type : named) {
        layouts[type.glsl_name].insert(type.cpp_name);
        scope.reserve(type.glsl_name);
    }
    std::set<std::pair<std::string, std::string>> written;
    for (const NamedType& type : named) {
        const bool is_clear = layouts[type.glsl_name].size() == 1 || type.glsl_name == type.block;
        const std::string wanted = is_clear ? type.glsl_name : concat(type.block, '_', type.glsl_name);
        if (!written.emplace(wanted, type.cpp_name).second) continue;
        const std::string alias = is_clear ? scope.take(wanted) : scope.make_up(wanted);
        lines.push_back({"", alias, concat("using ", alias, " = ", types, type.cpp_name, ";\n"), true});
    }
}

void add_workgroup(Lines& lines, const Reflection& stage) {
    if (!stage.workgroup_size) return;
    lines.push_back(
        constant_line("", number_type, "workgroup_size", concat("[3]{", join(*stage.workgroup_size, ", "), '}')));
    for (std::size_t axis = 0; axis < stage.workgroup_size_spec.size(); ++axis) {
        const std::string& size = stage.workgroup_size_spec[axis];
        if (size.starts_with('$'))
            lines.push_back(
                constant_line("workgroup_size_id", number_type, {"xyz"[axis]}, concat('{', size.substr(1), '}')));
    }
}

/// Where a stage counts on one size of a struct, its name means that twin, whichever the other stages have in common.
void prefer_exact_twins(std::vector<NamedType>& named) {
    std::map<std::uint64_t, std::string> exact;
    for (const NamedType& type : named) {
        if (type.is_exact) exact.emplace(type.identity, type.cpp_name);
    }
    for (NamedType& type : named) {
        if (!type.is_exact && exact.contains(type.identity)) type.cpp_name = exact[type.identity];
    }
}

std::vector<NamedType> define_blocks(const Reflection& stage, StructTypes& structs) {
    std::vector<NamedType> named;
    for (const Resource& resource : stage.resources) {
        const bool is_uniform = resource.type == DescriptorType::uniform_buffer;
        if (resource.buffer)
            structs.add_block(*resource.buffer, is_uniform ? BlockKind::uniform : BlockKind::storage, named);
    }
    for (const InlineBlock& block : stage.push_constants)
        structs.add_block(block.buffer, BlockKind::push_constants, named);
    for (const InlineBlock& block : stage.shader_records)
        structs.add_block(block.buffer, BlockKind::shader_record, named);
    for (const BufferLayout& pointee : stage.pointees) structs.add_block(pointee, BlockKind::storage, named);
    prefer_exact_twins(named);
    return named;
}

/// With the layout's counts and types. A name that stages give to different bindings gets the stage's after it.
std::vector<Resource> resources_as_laid_out(const Program& program) {
    std::map<std::string_view, std::set<std::pair<std::uint32_t, std::uint32_t>>> places;
    for (const auto& [resource, stages] : program.resources)
        places[resource.name].emplace(resource.set, resource.binding);
    std::vector<Resource> resources;
    for (const auto& [resource, stages] : program.resources) {
        const Binding& binding = *binding_at(program.layout.sets.at(resource.set), resource.binding);
        const bool is_clear = places[resource.name].size() == 1 || resource.name.empty();
        add_unique(resources, {is_clear ? resource.name : name_with_stage(resource, stages), resource.set,
                               resource.binding, binding.type, binding.count});
    }
    return resources;
}

Declaration push_ranges_line(const std::string& name, const PipelineLayout& layout, const std::string& types) {
    std::vector<std::string> ranges;
    ranges.reserve(layout.push_constant_ranges.size());
    for (const PushConstantRange& range : layout.push_constant_ranges)
        ranges.push_back(concat('{', vulkan_mask(range.stages), " /* ", join(range.stages, " "), " */, ", range.offset,
                                ", ", range.size, '}'));
    return constant_line("", concat("::std::array<", types, "support::PushRange, ", ranges.size(), '>'), name,
                         ranges.empty() ? "{}" : concat("{{", join(ranges, ", "), "}}"));
}

}  // namespace

Declarations declarations_of(const Reflection& stage, StructTypes& structs, const std::string& types) {
    Declarations declared{stable_hash(stage), cpp_hash(stage), {}, named_constants(stage)};
    Lines& lines = declared.lines;
    NameScope scope;
    lines.push_back(hash_line("stable_hash", declared.stable_hash));
    add_aliases(lines, define_blocks(stage, structs), types, scope);
    lines.push_back(hash_line(scope.make_up("cpp_hash"), declared.cpp_hash));
    lines.push_back(constant_line("", "char", scope.make_up("entry_point"), "[] = " + cpp_string(stage.entry_point)));
    add_workgroup(lines, stage);
    add_bindings(lines, stage.resources, types);
    add_constants(lines, "push_constants", types + "support::Range", stage.push_constants,
                  [](const InlineBlock& block) {
                      const PushConstantRange range = push_range_of(block);
                      return concat(range.offset, ", ", range.size);
                  });
    const auto location = [](const Variable& variable) { return variable.location; };
    add_constants(lines, "inputs", number_type, stage.inputs, location);
    add_constants(lines, "outputs", number_type, stage.outputs, location);
    add_constants(lines, "spec_ids", number_type, stage.spec_constants, [](const SpecConstant& c) { return c.id; });
    return declared;
}

Declarations declarations_of(const Program& program, std::span<const Reflection* const> stages,
                             std::span<const Declarations* const> declared, const std::string& types) {
    Declarations own = common_to(declared);
    own.stable_hash = program.stable_hash;
    own.cpp_hash = cpp_hash(program, stages);
    const Lines hashes{hash_line("stable_hash", own.stable_hash),
                       hash_line("pipeline_layout_hash", program.pipeline_layout_hash),
                       hash_line("cpp_hash", own.cpp_hash), push_ranges_line("push_ranges", program.layout, types)};
    std::erase_if(own.lines, [&](const Declaration& line) {
        return !line.is_type ||
               std::ranges::any_of(hashes, [&](const Declaration& ours) { return ours.name == line.name; });
    });
    own.lines.insert(own.lines.begin(), hashes.begin(), hashes.end());
    add_workgroup(own.lines, *stages.front());
    add_bindings(own.lines, resources_as_laid_out(program), types);
    const auto location = [](const Variable& variable) { return variable.location; };
    add_constants(own.lines, "inputs", number_type, program.vertex_inputs, location);
    add_constants(own.lines, "outputs", number_type, program.fragment_outputs, location);
    return own;
}

Declarations common_to(std::span<const Declarations* const> all, const Declarations* own) {
    Declarations common = own != nullptr ? *own : Declarations{};
    const std::size_t own_lines = common.lines.size();
    std::map<std::pair<std::string_view, std::string>, std::size_t> positions;
    for (const Declaration& line : common.lines) positions.emplace(std::pair(line.group, line.name), positions.size());
    std::vector<SpecConstant> constants;
    for (const Declarations* one : all) {
        for (const Declaration& line : one->lines) {
            const auto [known, is_new] = positions.try_emplace({line.group, line.name}, common.lines.size());
            if (is_new) common.lines.push_back(line);
            if (known->second >= own_lines && common.lines[known->second].text != line.text)
                common.lines[known->second].text.clear();
        }
        move_to_end(constants, one->constants);
    }
    std::erase_if(common.lines, [](const Declaration& line) { return line.text.empty(); });
    common.constants = agreed_constants(std::move(constants));
    return common;
}

std::string cpp_text_of(const Declarations& declarations, const std::string& types, NameScope& scope) {
    std::map<std::string_view, std::string> groups;
    for (const Declaration& line : declarations.lines) {
        groups[line.group] += line.text;
        if (line.group.empty()) scope.take(line.name);
    }
    std::string text = groups[""];
    if (!declarations.constants.empty())
        text += constants_struct(scope.make_up("SpecConstants"), declarations.constants, types);
    for (const auto& [group, lines] : groups) {
        if (!group.empty()) append(text, "namespace ", group, " {\n", lines, "}\n");
    }
    return text;
}

}  // namespace shaderc_cook
