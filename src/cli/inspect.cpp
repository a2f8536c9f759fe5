// The inspect command.
#include "cli/commands.hpp"
#include "outputs/comparison.hpp"
#include "outputs/output_kinds.hpp"
#include "platform/files.hpp"
#include "runtime/document.hpp"
#include "runtime/json_writer.hpp"
#include "runtime/members.hpp"
#include "shaderc_cook/cpp_hash.hpp"

namespace shaderc_cook {
namespace {

using Row = std::vector<std::string>;

/// Nothing if there are no rows besides the heading.
std::string table(std::string_view title, std::vector<Row> rows) {
    if (rows.size() < 2) return {};
    std::vector<std::size_t> widths(rows[0].size());
    for (Row& row : rows) {
        for (std::size_t i = 0; i < row.size(); ++i)
            widths[i] = std::max(widths[i], (row[i] = printable(row[i])).size());
    }
    std::string text = concat('\n', printable(title), '\n');
    for (const Row& row : rows) {
        for (std::size_t i = 0; i < row.size(); ++i)
            append(text, "  ", row[i], std::string(widths[i] - row[i].size(), ' '));
        text.erase(text.find_last_not_of(' ') + 1) += '\n';
    }
    return text;
}

/// Joins the notes that are not empty.
std::string notes(Row parts) {
    std::erase(parts, "");
    return join(parts, ", ");
}

std::string spec_note(const std::vector<std::string>& lengths) {
    return lengths.empty() ? "" : "set by " + notes(lengths);
}

void add_member_rows(const std::vector<Member>& members, std::uint32_t start, std::uint32_t room,
                     const std::string& indent, std::vector<Row>& rows) {
    std::uint32_t end = 0;
    const auto pad_to = [&](std::uint32_t offset) {
        if (offset > end) rows.push_back({concat(start + end), concat(offset - end), indent + "(padding)"});
    };
    for (const Member& member : members) {
        pad_to(member.offset);
        const std::uint32_t stride = member.array_strides.empty() ? 0 : member.array_strides.back();
        const std::uint32_t slack = stride - std::min(stride, element_size(member));
        rows.push_back(
            {concat(start + member.offset), concat(member.size), indent + member.name, type_text(member),
             notes({stride == 0 ? "" : "stride " + join(member.array_strides, ", "),
                    slack == 0 || !member.members.empty() ? "" : concat(slack, " bytes of padding in each"),
                    member.matrix_stride == 0 ? "" : concat("matrix stride ", member.matrix_stride),
                    member.row_major ? "row-major" : "",
                    member.access == Access::read_write ? "" : concat(member.access), spec_note(member.array.spec)})});
        if (!member.members.empty())
            add_member_rows(member.members, start + member.offset, stride, indent + "  ", rows);
        end = member.offset + member.size;
    }
    pad_to(room);
}

std::string block_table(std::string_view kind, const BufferLayout& block) {
    std::vector<Row> rows{{"offset", "size", "name", "type", ""}};
    add_member_rows(block.members, 0, 0, "", rows);
    return table(concat(kind, ' ', block.name, ": ", block.size, " bytes",
                        block.stride == 0 ? "" : concat(", stride ", block.stride)),
                 std::move(rows));
}

std::string resource_notes(const Resource& resource) {
    Row parts{concat(resource.access), spec_note(resource.array.spec)};
    if (const auto& image = resource.image) {
        parts.insert(parts.begin(), {concat(image->dimension), image->arrayed ? "arrayed" : "",
                                     image->multisampled ? "multisampled" : "", image->shadow ? "shadow" : "",
                                     image->sampled_type, image->format});
    }
    if (resource.input_attachment_index) parts.push_back(concat("attachment ", *resource.input_attachment_index));
    return notes(std::move(parts));
}

/// `last_column` has a cell for the heading and one for each resource.
std::string resource_tables(const std::vector<Resource>& resources, const Row& last_column) {
    std::vector<Row> rows{{"set", "binding", "name", "type", "", last_column[0]}};
    std::string blocks;
    for (const Resource& resource : resources) {
        rows.push_back({concat(resource.set), concat(resource.binding), resource.name + subscripts_of(resource.array),
                        concat(resource.type), resource_notes(resource), last_column[rows.size()]});
        if (resource.buffer) blocks += block_table("Block", *resource.buffer);
    }
    return table("Bindings", std::move(rows)) + blocks;
}

std::string variable_table(std::string_view title, const std::vector<Variable>& variables) {
    std::vector<Row> rows{{"location", "component", "name", "type", ""}};
    for (const Variable& v : variables) {
        rows.push_back(
            {concat(v.location), concat(v.component), v.name, type_text(v),
             notes({v.patch ? "patch" : "", v.per_primitive ? "per-primitive" : "", v.passthrough ? "passthrough" : "",
                    v.interpolation == Interpolation::smooth ? "" : concat(v.interpolation),
                    v.sampling == Sampling::center ? "" : concat(v.sampling),
                    v.index == 0 ? "" : concat("index ", v.index), v.format})});
    }
    return table(title, std::move(rows));
}

std::string constant_table(const std::vector<SpecConstant>& constants) {
    std::vector<Row> rows{{"id", "name", "type", "default"}};
    for (const SpecConstant& c : constants) rows.push_back({concat(c.id), c.name, c.type, json_text(c.default_value)});
    return table("Specialization constants", std::move(rows));
}

std::string tables_of(const Sidecar& sidecar) {
    const Reflection& stage = sidecar.reflection;
    const Usage& usage = sidecar.usage;
    std::string text = concat(stage.stage, " stage, entry point ", printable(stage.entry_point), "\nstableHash ",
                              to_hex(sidecar.stable_hash), ", spirvHash ", to_hex(sidecar.spirv_hash), ", cpp_hash ",
                              to_hex(cpp_hash(stage)), '\n',
                              printable(concat("SPIR-V ", usage.spirv_version, ": ",
                                               notes({join(usage.capabilities, ", "), join(usage.extensions, ", ")}))),
                              '\n');
    if (stage.workgroup_size) {
        append(text, "workgroup size ",
               printable(notes({join(*stage.workgroup_size, " x "), spec_note(stage.workgroup_size_spec)})), '\n');
    }
    Row uses{""};
    for (const Resource& resource : stage.resources) {
        const UsedResource wanted{resource.name, resource.set, resource.binding};
        uses.emplace_back(!std::ranges::contains(usage.resources, wanted) ? "unused" : "");
    }
    text += resource_tables(stage.resources, uses);
    for (const InlineBlock& block : stage.push_constants) text += block_table("Push constants", block.buffer);
    for (const InlineBlock& block : stage.shader_records) text += block_table("Shader record", block.buffer);
    for (const BufferLayout& pointee : stage.pointees) text += block_table("Pointee", pointee);
    for (const Payload& payload : stage.payloads)
        text += block_table("Payload", {concat(payload.kind), payload.value.size, {payload.value}});
    return concat(text, variable_table("Inputs", stage.inputs), variable_table("Outputs", stage.outputs),
                  constant_table(stage.spec_constants));
}

std::string group_table(const Program& program) {
    std::vector<Row> rows{{"group", "type", "stages"}};
    for (const ShaderGroup& group : program.groups) {
        Row files;
        for (const auto& module : {group.general, group.closest_hit, group.any_hit, group.intersection}) {
            if (module && *module < program.modules.size()) files.push_back(program.modules[*module].file);
        }
        rows.push_back({concat(rows.size() - 1), concat(group.type), notes(files)});
    }
    return table("Groups", std::move(rows));
}

std::string tables_of(const Program& program) {
    std::vector<Row> modules{{"stage", "stableHash", "file"}};
    for (const ProgramModule& module : program.modules)
        modules.push_back({concat(module.stage), to_hex(module.stable_hash), module.file});
    std::vector<Row> sets{{"set", "hash", "binding", "type", "count", "stages", ""}};
    for (const SetLayout& set : program.layout.sets) {
        sets.push_back({concat(set.set), to_hex(set.hash), set.bindings.empty() ? "(empty)" : "", "", "", "",
                        notes({join(set.flags, ", "), set.external.empty() ? "" : "the engine's " + set.external})});
        for (const Binding& b : set.bindings) {
            sets.push_back(
                {"", "", concat(b.binding), concat(b.type), concat(b.count), join(b.stages, " "),
                 notes({join(b.flags, ", "), join(b.mutable_types, " or "),
                        b.immutable_samplers.empty() ? "" : "immutable " + join(b.immutable_samplers, " ")})});
        }
    }
    std::vector<Row> ranges{{"offset", "size", "stages"}};
    for (const PushConstantRange& range : program.layout.push_constant_ranges) {
        ranges.push_back({concat(range.offset), concat(range.size), join(range.stages, " ")});
    }
    std::vector<Resource> resources;
    Row users{"stages"};
    for (const auto& [resource, stages] : program.resources) {
        resources.push_back(resource);
        users.push_back(join(stages, " "));
    }
    std::vector<SpecConstant> constants;
    for (const auto& [constant, stages] : program.spec_constants) constants.push_back(constant);

    std::string text =
        concat("program\nstableHash ", to_hex(program.stable_hash), ", pipelineLayoutHash ",
               to_hex(program.pipeline_layout_hash), '\n', table("Stages", modules), group_table(program),
               table("Set layouts", sets), table("Push constant ranges", ranges), resource_tables(resources, users));
    for (const auto& [block, stages] : program.push_constants) text += block_table("Push constants", block.buffer);
    return concat(text, variable_table("Vertex inputs", program.vertex_inputs),
                  variable_table("Fragment outputs", program.fragment_outputs), constant_table(constants));
}

Result<std::string> tables_of_pack(const std::string& path) {
    const auto pack = Pack::open(path_from_text(path));
    const auto contents = pack ? pack->contents() : pack.error();
    if (!contents) return contents.error().diagnostic;
    const auto rows_for = [](const std::vector<PackedName>& names) {
        std::vector<Row> rows{{"name", "variant", "defines", "file"}};
        for (const PackedName& packed : names) {
            Row defines;
            for (const Define& define : packed.permutation.defines)
                defines.push_back(concat(define.name, '=', define.value));
            rows.push_back({packed.name, packed.permutation.variant, join(defines, " "), packed.permutation.file});
        }
        return rows;
    };
    return concat("pack ", to_hex(pack->hash()), ": ", counted(contents->stages.size(), "stage"), " and ",
                  counted(contents->programs.size(), "program"), " in ", stamp_of(path).size, " bytes\n",
                  table("Stages", rows_for(contents->stages)), table("Programs", rows_for(contents->programs)));
}

Result<std::string> tables_for(const InspectCommand& command) {
    if (command.name.empty() && names_pack(command.path)) return tables_of_pack(command.path);
    const auto document =
        command.name.empty() ? load_sidecar_or_program(command.path) : load_from_pack(command.path, command.name);
    if (!document) return document.error();
    return std::visit([](const auto& held) { return tables_of(held); }, *document);
}

}  // namespace

ExitStatus run(const InspectCommand& command, Console& console) {
    const auto text = tables_for(command);
    if (!text) console.diagnose(text.error());
    return text && console.print(*text) ? success : failure;
}

}  // namespace shaderc_cook
