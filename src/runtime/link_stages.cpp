#include <algorithm>

#include "runtime/link_checks.hpp"
#include "runtime/members.hpp"

namespace shaderc_cook {
namespace {

enum class PipelineKind : std::uint8_t { vertex, mesh, compute, ray_tracing };

/// Empty for the fragment stage, which ends both kinds of graphics pipeline.
std::optional<PipelineKind> pipeline_kind(Stage stage) {
    if (stage < Stage::fragment) return PipelineKind::vertex;
    if (stage == Stage::fragment) return std::nullopt;
    if (stage == Stage::compute) return PipelineKind::compute;
    return stage <= Stage::mesh ? PipelineKind::mesh : PipelineKind::ray_tracing;
}

std::vector<Stage> stages_needed_by(Stage stage) {
    switch (stage) {
        case Stage::tess_control:
            return {Stage::vertex, Stage::tess_evaluation};
        case Stage::tess_evaluation:
            return {Stage::vertex, Stage::tess_control};
        case Stage::geometry:
            return {Stage::vertex};
        case Stage::task:
            return {Stage::mesh};
        default:
            return {};  // Any ray tracing stages make a pipeline library.
    }
}

std::string describe(const Variable& variable) {
    return concat('\'', variable.name, "' (", variable.patch ? "patch " : "",
                  variable.per_primitive ? "per-primitive " : "", type_text(variable), " at location ",
                  variable.location, variable.component == 0 ? "" : concat(", component ", variable.component), ')');
}

bool is_wider_vector(const Variable& output, const Variable& input) {
    const auto from = parse_value_type(output.type);
    const auto to = parse_value_type(input.type);
    return from && to && from->scalar() == to->scalar() && from->columns == 1 && to->columns == 1 && to->rows > 1 &&
           from->rows > to->rows && output.array.dims.empty();
}

/// Why `output` cannot feed `input`, as the end of a sentence; empty if it can.
std::optional<std::string> feed_problem(const Variable& output, const Variable& input, LinkOptions options) {
    if (output.location != input.location || output.component != input.component ||
        output.array.dims != input.array.dims || output.patch != input.patch ||
        output.per_primitive != input.per_primitive) {
        return "";
    }
    if (output.type == input.type) return std::nullopt;
    if (!is_wider_vector(output, input)) return "";
    if (options.wider_outputs) return std::nullopt;
    return "; a wider output needs Vulkan 1.3 (--target-env=vulkan1.3)";
}

/// The output in the input's slot or, to name in the error, the one that comes closest.
const Variable* counterpart(const std::vector<Variable>& outputs, const Variable& input) {
    const auto likeness = [&](const Variable& output) {
        if (output.location == input.location) {
            return output.component != input.component ? 3 : 4 + static_cast<int>(output.patch == input.patch);
        }
        const ValueType type = parse_value_type(output.type).value_or(ValueType{});
        const std::uint64_t locations = std::uint64_t{output.array_count} * type.columns * type.column_locations();
        if (output.location < input.location && input.location < output.location + locations) return 2;
        return static_cast<int>(output.name == input.name);
    };
    const auto best = std::max_element(outputs.begin(), outputs.end(),
                                       [&](const Variable& a, const Variable& b) { return likeness(a) < likeness(b); });
    return best == outputs.end() || likeness(*best) == 0 ? nullptr : &*best;
}

void check_varyings(const LinkInput& from, const LinkInput& to, LinkOptions options, std::vector<Diagnostic>& found) {
    std::vector<Variable> outputs = from.reflection->outputs;
    for (const Variable& input : from.reflection->inputs) {
        if (input.passthrough) outputs.push_back(input);
    }
    for (const Variable& input : to.reflection->inputs) {
        const Variable* output = counterpart(outputs, input);
        if (output == nullptr) {
            found.push_back({to.label, 0, concat("input ", describe(input), " has no output in ", from.label)});
        } else if (const auto problem = feed_problem(*output, input, options)) {
            found.push_back({to.label, 0,
                             concat("input ", describe(input), " does not match output ", describe(*output), " of ",
                                    from.label, *problem)});
        }
    }
}

const Member* task_payload(const LinkInput& stage) {
    for (const Payload& payload : stage.reflection->payloads) {
        if (payload.kind == PayloadKind::task_payload) return &payload.value;
    }
    return nullptr;
}

/// Payloads, like varyings, match by type and never by name.
bool same_shape(const Member& a, const Member& b) {
    return a.type == b.type && a.array.dims == b.array.dims &&
           std::equal(a.members.begin(), a.members.end(), b.members.begin(), b.members.end(), same_shape);
}

void check_task_payload(const LinkInput& task, const LinkInput& mesh, std::vector<Diagnostic>& found) {
    const Member* sent = task_payload(task);
    const Member* received = task_payload(mesh);
    if (received == nullptr || (sent != nullptr && same_shape(*sent, *received))) return;
    std::string sent_path = sent == nullptr ? "" : sent->name;
    std::string received_path = received->name;
    while (sent != nullptr && sent->array.dims == received->array.dims) {  // Down to the innermost that differ.
        const auto [inner_sent, inner_received] = std::mismatch(
            sent->members.begin(), sent->members.end(), received->members.begin(), received->members.end(), same_shape);
        if (inner_sent == sent->members.end() || inner_received == received->members.end()) break;
        sent = &*inner_sent;
        received = &*inner_received;
        append(sent_path, '.', sent->name);
        append(received_path, '.', received->name);
    }
    const auto describe_payload = [](const std::string& path, const Member& payload) {
        return concat('\'', path, "' (", type_text(payload), ", ", payload.size, " bytes)");
    };
    found.push_back({mesh.label, 0,
                     concat("task payload ", describe_payload(received_path, *received),
                            sent == nullptr ? " is not sent by "
                                            : concat(" does not match ", describe_payload(sent_path, *sent), " of "),
                            task.label)});
}

}  // namespace

bool can_share_pipeline(Stage a, Stage b) {
    const auto kind_a = pipeline_kind(a);
    const auto kind_b = pipeline_kind(b);
    if (kind_a && kind_b) return kind_a == kind_b;
    return kind_a.value_or(kind_b.value_or(PipelineKind::vertex)) <= PipelineKind::mesh;
}

void check_stage_set(std::span<const LinkInput> stages, std::vector<Diagnostic>& found) {
    if (stages.empty()) found.push_back({.message = "a program needs at least one stage"});
    for (const LinkInput& a : stages) {
        const Stage stage = a.reflection->stage;
        for (const LinkInput& b : stages.first(static_cast<std::size_t>(&a - stages.data()))) {
            if (!can_share_pipeline(stage, b.reflection->stage)) {
                return found.push_back({a.label, 0,
                                        concat("a ", stage, " stage cannot share a pipeline with the ",
                                               b.reflection->stage, " stage ", b.label)});
            }
            // A ray tracing pipeline takes any number of each kind, but no shader twice.
            const bool same_shader = a.file == b.file && a.reflection->entry_point == b.reflection->entry_point;
            if (stage == b.reflection->stage && (stage < Stage::raygen || same_shader)) {
                return found.push_back(
                    {a.label, 0, concat("the ", stage, " stage is repeated: ", b.label, " is one too")});
            }
        }
    }
    const auto has = [&](Stage stage) {
        return std::ranges::any_of(stages, [&](const LinkInput& s) { return s.reflection->stage == stage; });
    };
    for (const LinkInput& input : stages) {
        const Stage stage = input.reflection->stage;
        if (stage == Stage::fragment && !has(Stage::vertex) && !has(Stage::mesh)) {
            found.push_back({input.label, 0, "a fragment stage needs a vertex or mesh stage in its program"});
        }
        for (const Stage needed : stages_needed_by(stage)) {
            if (has(needed)) continue;
            found.push_back({input.label, 0, concat("a ", stage, " stage needs a ", needed, " stage in its program")});
        }
    }
}

void check_stage_interfaces(std::span<const LinkInput> stages, LinkOptions options, std::vector<Diagnostic>& found) {
    if (const Member* payload = task_payload(stages[0]);
        payload != nullptr && stages[0].reflection->stage == Stage::mesh) {
        found.push_back(
            {stages[0].label, 0,
             concat("there is no task stage to send the payload '", payload->name, "', so it must never be read"),
             Severity::warning});
    }
    for (std::size_t i = 1; i < stages.size(); ++i) {
        if (stages[i].reflection->stage == Stage::mesh) check_task_payload(stages[i - 1], stages[i], found);
        check_varyings(stages[i - 1], stages[i], options, found);
    }
}

}  // namespace shaderc_cook
