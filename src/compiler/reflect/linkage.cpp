// The execution modes and built-ins that tie a stage to its neighbours.
#include <array>

#include "compiler/reflect/parsed_module.hpp"
#include "runtime/strings.hpp"

namespace shaderc_cook {
namespace {

std::vector<std::string> modes_of(const spirv_cross::SPIREntryPoint& entry_point, Stage stage) {
    constexpr std::array<std::pair<spv::ExecutionMode, std::string_view>, 13> names{{
        {spv::ExecutionModeInputPoints, "InputPoints"},
        {spv::ExecutionModeInputLines, "InputLines"},
        {spv::ExecutionModeInputLinesAdjacency, "InputLinesAdjacency"},
        {spv::ExecutionModeTriangles, "Triangles"},
        {spv::ExecutionModeInputTrianglesAdjacency, "InputTrianglesAdjacency"},
        {spv::ExecutionModeQuads, "Quads"},
        {spv::ExecutionModeIsolines, "Isolines"},
        {spv::ExecutionModePointMode, "PointMode"},
        {spv::ExecutionModeOutputPoints, "OutputPoints"},
        {spv::ExecutionModeOutputLineStrip, "OutputLineStrip"},
        {spv::ExecutionModeOutputTriangleStrip, "OutputTriangleStrip"},
        {spv::ExecutionModeOutputLinesEXT, "OutputLinesEXT"},
        {spv::ExecutionModeOutputTrianglesEXT, "OutputTrianglesEXT"},
    }};
    std::vector<std::string> modes;
    for (const auto& [mode, name] : names) {
        if (entry_point.flags.get(mode)) modes.emplace_back(name);
    }
    const bool is_tessellation = stage == Stage::tess_control || stage == Stage::tess_evaluation;
    if (is_tessellation && entry_point.flags.get(spv::ExecutionModeOutputVertices))
        modes.push_back(concat("OutputVertices ", entry_point.output_vertices));
    return modes;
}

std::string per_vertex_name(std::uint32_t built_in) {
    constexpr auto names = name_list("Position", "PointSize", "", "ClipDistance", "CullDistance");
    return built_in < names.size() ? std::string(names.at(built_in)) : concat(built_in);
}

/// The members of the entry point's block of built-ins, if it has one.
std::vector<std::string> per_vertex_members(const ParsedModule& module, spv::StorageClass storage) {
    std::vector<std::string> members;
    for (const SpirvId id : module.get_entry_point().interface_variables) {
        const auto* variable = module.maybe_get<spirv_cross::SPIRVariable>(id);
        if (variable == nullptr || variable->storage != storage) continue;
        const spirv_cross::SPIRType& type = module.get_type(variable->basetype);
        for (std::uint32_t i = 0;
             i < type.member_types.size() && module.has_member_decoration(type.self, i, spv::DecorationBuiltIn); ++i)
            members.push_back(per_vertex_name(module.get_member_decoration(type.self, i, spv::DecorationBuiltIn)));
    }
    return members;
}

}  // namespace

Linkage reflect_linkage(ParsedModule& module, const Words& shipped, Stage stage) {
    Linkage linkage{modes_of(module.get_entry_point(), stage)};
    const auto note_if_used = [&](StageEdge& edge, spv::StorageClass storage, spv::BuiltIn built_in, const char* name) {
        if (!declares(shipped, built_in)) return;
        module.update_active_builtins();
        if (module.has_active_builtin(built_in, storage)) edge.built_ins.emplace_back(name);
    };
    if (stage == Stage::fragment)
        note_if_used(linkage.inputs, spv::StorageClassInput, spv::BuiltInPrimitiveId, "PrimitiveId");
    if (stage == Stage::mesh) note_if_used(linkage.inputs, spv::StorageClassInput, spv::BuiltInDrawIndex, "DrawIndex");
    if (stage == Stage::geometry || stage == Stage::mesh)
        note_if_used(linkage.outputs, spv::StorageClassOutput, spv::BuiltInPrimitiveId, "PrimitiveId");
    if (stage > Stage::vertex && stage <= Stage::geometry)
        linkage.inputs.per_vertex = per_vertex_members(module, spv::StorageClassInput);
    if (stage < Stage::geometry) linkage.outputs.per_vertex = per_vertex_members(module, spv::StorageClassOutput);
    return linkage;
}

}  // namespace shaderc_cook
