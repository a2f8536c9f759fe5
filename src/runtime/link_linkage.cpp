// The rules between stages that concern primitives and built-ins. Numbers are those of Vulkan's valid usage IDs for
// VkGraphicsPipelineCreateInfo.
#include <algorithm>

#include "runtime/diagnostics.hpp"
#include "runtime/link_checks.hpp"
#include "runtime/strings.hpp"

namespace shaderc_cook {
namespace {

/// The stage's mode that starts like one of `choices`; empty if it has none.
std::string_view mode_among(const LinkInput& stage, std::initializer_list<std::string_view> choices) {
    for (const std::string& mode : stage.usage->linkage.modes) {
        if (std::ranges::any_of(choices, [&](std::string_view choice) { return mode.starts_with(choice); }))
            return mode;
    }
    return {};
}

std::string_view domain_of(const LinkInput& stage) { return mode_among(stage, {"Triangles", "Quads", "Isolines"}); }

/// 00732 to 00735. GLSL puts each of these in one stage, but HLSL may put them in either or both.
void check_tessellation(const LinkInput& control, const LinkInput& evaluation, std::vector<Diagnostic>& found) {
    const auto check = [&](std::string_view what, std::string_view first, std::string_view second) {
        if (first.empty() && second.empty()) {
            found.push_back(
                {evaluation.label, 0, concat("neither this stage nor ", control.label, " gives the ", what)});
        } else if (!first.empty() && !second.empty() && first != second) {
            found.push_back({evaluation.label, 0,
                             concat("the ", what, " is ", second, " here, but ", first, " in ", control.label)});
        }
    };
    if (control.usage->linkage.modes.empty() || evaluation.usage->linkage.modes.empty()) return;  // Format 1.
    check("tessellation domain", domain_of(control), domain_of(evaluation));
    check("patch size", mode_among(control, {"OutputVertices"}), mode_among(evaluation, {"OutputVertices"}));
}

/// 00739.
void check_geometry_input(const LinkInput& control, const LinkInput& evaluation, const LinkInput& geometry,
                          std::vector<Diagnostic>& found) {
    const std::string_view domain = domain_of(evaluation).empty() ? domain_of(control) : domain_of(evaluation);
    const std::string_view taken = mode_among(geometry, {"Input", "Triangles"});
    if (domain.empty() || taken.empty()) return;
    std::string_view given = domain == "Isolines" ? "InputLines" : "Triangles";
    if (std::ranges::contains(control.usage->linkage.modes, "PointMode") ||
        std::ranges::contains(evaluation.usage->linkage.modes, "PointMode"))
        given = "InputPoints";
    const auto in_words = [](std::string_view mode) {
        std::string words = lower_case(mode.substr(mode.starts_with("Input") ? 5 : 0));
        return words.ends_with("adjacency") ? words.insert(words.size() - 9, "_") : words;
    };
    if (given != taken) {
        found.push_back({geometry.label, 0,
                         concat("the geometry stage takes ", in_words(taken), ", but ", evaluation.label, " gives ",
                                in_words(given))});
    }
}

/// 07063 and 09631.
void check_task_and_mesh(const LinkInput& task, const LinkInput& mesh, std::vector<Diagnostic>& found) {
    const auto extension_of = [](const LinkInput& stage) -> std::string_view {
        const bool is_nv = std::ranges::contains(stage.usage->capabilities, "MeshShadingNV");
        if (is_nv == std::ranges::contains(stage.usage->capabilities, "MeshShadingEXT")) return {};
        return is_nv ? "GL_NV_mesh_shader" : "GL_EXT_mesh_shader";
    };
    if (!extension_of(task).empty() && !extension_of(mesh).empty() && extension_of(task) != extension_of(mesh)) {
        found.push_back(
            {mesh.label, 0,
             concat("the mesh stage uses ", extension_of(mesh), ", but ", task.label, " uses ", extension_of(task))});
    }
    if (extension_of(mesh) == "GL_EXT_mesh_shader" &&
        std::ranges::contains(mesh.usage->linkage.inputs.built_ins, "DrawIndex")) {
        found.push_back({mesh.label, 0,
                         concat("a mesh stage cannot read gl_DrawID after a task stage, such as ", task.label,
                                "; pass it in the payload")});
    }
}

/// 00740 and 06264.
void check_primitive_id(const LinkInput& from, const LinkInput& fragment, std::vector<Diagnostic>& found) {
    const Linkage& linkage = from.usage->linkage;
    const bool must_write_it =
        !linkage.modes.empty() && (from.reflection->stage == Stage::geometry || from.reflection->stage == Stage::mesh);
    if (must_write_it && std::ranges::contains(fragment.usage->linkage.inputs.built_ins, "PrimitiveId") &&
        !std::ranges::contains(linkage.outputs.built_ins, "PrimitiveId")) {
        found.push_back(
            {fragment.label, 0, concat("gl_PrimitiveID is read here, but ", from.label, " does not write it")});
    }
}

/// Drivers take these, and so some versions of the validation layer do. Others do not.
void warn_of_unequal_blocks(const LinkInput& from, const LinkInput& to, std::vector<Diagnostic>& found) {
    const StageEdge& outputs = from.usage->linkage.outputs;
    const StageEdge& inputs = to.usage->linkage.inputs;
    const auto warn = [&](const std::string& message) {
        found.push_back({to.label, 0, message + "; a validation layer may refuse that", Severity::warning});
    };
    if (!inputs.per_vertex.empty() && !outputs.per_vertex.empty() && inputs.per_vertex != outputs.per_vertex) {
        warn(concat("gl_PerVertex has ", join(inputs.per_vertex, ", "), " here, but ", join(outputs.per_vertex, ", "),
                    " in ", from.label));
    }
    const auto block_at = [](const StageEdge& edge, std::uint32_t location) {
        const auto holds_it = [&](const LocationGroup& block) {
            return std::binary_search(block.locations.begin(), block.locations.end(), location);
        };
        const auto block = std::ranges::find_if(edge.blocks, holds_it);
        return block == edge.blocks.end() ? LocationGroup{} : *block;
    };
    for (const Variable& input : to.reflection->inputs) {
        const auto passes_it_on = [&](const Variable& v) { return v.passthrough && v.location == input.location; };
        const bool is_passed_on = std::ranges::any_of(from.reflection->inputs, passes_it_on);
        const LocationGroup given = block_at(is_passed_on ? from.usage->linkage.inputs : outputs, input.location);
        const LocationGroup taken = block_at(inputs, input.location);
        if (given == taken) continue;
        const auto described = [](const LocationGroup& block) {
            return block.locations.empty() ? "a variable of its own"
                                           : "in a block of " + counted(block.locations.size(), "location");
        };
        return warn(concat("input '", input.name, "' is ", described(taken), ", but its output in ", from.label, " is ",
                           described(given)));
    }
}

}  // namespace

void check_linkage(std::span<const LinkInput> stages, std::vector<Diagnostic>& found) {
    if (std::ranges::any_of(stages, [](const LinkInput& stage) { return stage.usage == nullptr; })) return;
    const bool do_inputs_match = !has_error(found);
    for (std::size_t i = 1; i < stages.size(); ++i) {
        const LinkInput& from = stages[i - 1];
        const LinkInput& to = stages[i];
        const Stage stage = to.reflection->stage;
        if (stage == Stage::tess_evaluation) check_tessellation(from, to, found);
        if (stage == Stage::geometry && from.reflection->stage == Stage::tess_evaluation)
            check_geometry_input(stages[i - 2], from, to, found);
        if (stage == Stage::mesh) check_task_and_mesh(from, to, found);
        if (stage == Stage::fragment) check_primitive_id(from, to, found);
        if (do_inputs_match) warn_of_unequal_blocks(from, to, found);
    }
}

}  // namespace shaderc_cook
