#include "vulkan/random_pipelines.hpp"

#include <algorithm>
#include <functional>
#include <utility>
#include <vector>

#include "runtime/strings.hpp"

namespace shaderc_cook::test {
namespace {

struct Varying {
    unsigned location = 0;
    std::string scalar = "float";
    unsigned rows = 1;
    unsigned columns = 1;
    unsigned length = 0;  ///< 0 if it is not an array.
    unsigned component = 0;
    bool is_patch = false;
    bool is_in_block = false;
    bool is_flat = true;

    [[nodiscard]] std::string type() const {
        if (columns > 1) return concat("mat", columns, 'x', rows);
        return rows == 1 ? scalar : concat(scalar == "float" ? "" : scalar.substr(0, 1), "vec", rows);
    }
    [[nodiscard]] unsigned locations() const { return columns * std::max(length, 1U); }
    [[nodiscard]] std::string last_scalar() const {
        return concat(length == 0 ? "" : concat('[', length - 1, ']'),
                      columns == 1 ? "" : concat('[', columns - 1, ']'), rows == 1 ? "" : concat('[', rows - 1, ']'));
    }
};

struct Shader {
    std::string kind;
    std::vector<Varying> inputs{};
    std::vector<Varying> outputs{};
    std::string declarations{};
    std::string body{};
    std::string block = "uniform Frame { vec4 tint; float gain; } frame;";
    std::string payload = "uint";
};

/// Declares one side of a stage, and reads or writes each variable. `vertex` indexes those that are per vertex.
void add_side(Shader& shader, bool is_input, std::string_view vertex) {
    const std::string side = is_input ? "in" : "out";
    const std::string_view per_vertex = vertex.empty() ? "" : "[]";
    std::string members;
    for (const Varying& v : is_input ? shader.inputs : shader.outputs) {
        const std::string name = concat(side, v.location, '_', v.component);
        const std::string layout = concat("layout(location = ", v.location,
                                          v.component == 0 ? "" : concat(", component = ", v.component), ") ");
        const std::string dims = v.length == 0 ? "" : concat('[', v.length, ']');
        const std::string_view qualifier = v.is_patch ? "patch " : (v.is_flat ? "flat " : "");
        std::string place = concat(name, v.is_patch ? "" : vertex);
        if (v.is_in_block) {
            append(members, layout, qualifier, v.type(), ' ', name, dims, "; ");
            place = concat(side, "_block", vertex, '.', name);
        } else {
            append(shader.declarations, layout, qualifier, side, ' ', v.type(), ' ', name, v.is_patch ? "" : per_vertex,
                   dims, ";\n");
        }
        place += v.last_scalar();
        shader.body += is_input ? concat("sum += float(", place, ");\n") : concat(place, " = ", v.scalar, "(sum);\n");
    }
    if (!members.empty())
        append(shader.declarations, side, " Block { ", members, "} ", side, "_block", per_vertex, ";\n");
}

std::string source_of(Shader shader) {
    const std::string& kind = shader.kind;
    const bool is_meshlet = kind == "task" || kind == "mesh";
    add_side(shader, true, kind == "frag" ? "" : "[0]");
    add_side(shader, false, kind == "tesc" ? "[gl_InvocationID]" : (kind == "mesh" ? "[0]" : ""));
    if (is_meshlet && !shader.payload.empty()) {
        append(shader.declarations, "taskPayloadSharedEXT ", shader.payload, " payload;\n");
        shader.body.insert(
            0, kind == "task" ? concat("payload = ", shader.payload, "(1);\n") : "sum += float(payload);\n");
    }
    const std::map<std::string, std::string> endings{
        {"vert", "gl_Position = vec4(sum);"},
        {"tesc", "gl_TessLevelOuter[0] = sum; gl_out[gl_InvocationID].gl_Position = gl_in[0].gl_Position;"},
        {"tese", "gl_Position = gl_in[0].gl_Position * sum; gl_PointSize = 1;"},
        {"geom", "gl_Position = gl_in[0].gl_Position * sum; EmitVertex();"},
        {"task", "EmitMeshTasksEXT(uint(sum), 1, 1);"},
        {"mesh", "gl_MeshVerticesEXT[0].gl_Position = vec4(sum); gl_PrimitiveTriangleIndicesEXT[0] = uvec3(0);"},
        {"frag", "color = vec4(sum);"}};
    return concat("#version 460\n", is_meshlet ? "#extension GL_EXT_mesh_shader : require\n" : "", shader.declarations,
                  "layout(binding = 0) ", shader.block, "\nvoid main() {\nfloat sum = frame.tint.x;\n",
                  kind == "mesh" ? "SetMeshOutputsEXT(3, 1);\n" : "", shader.body, endings.at(kind), "\n}\n");
}

class Chain {
public:
    Chain(std::mt19937& random, bool may_use_mesh_shaders) : random_(random) {
        constexpr auto shapes = name_list("vert frag", "vert geom frag", "vert tesc tese frag",
                                          "vert tesc tese geom frag", "mesh frag", "task mesh frag");
        for (const std::string_view kind : split(shapes.at(below(may_use_mesh_shaders ? 6 : 4)), ' '))
            shaders_.push_back({std::string(kind)});
        for (std::size_t i = 1; i < shaders_.size(); ++i) {
            if (shaders_[i].kind != "mesh") shaders_[i].inputs = shaders_[i - 1].outputs = random_varyings(shaders_[i]);
        }
        if (shaders_[0].kind == "mesh") shaders_[0].payload = "";
        domain_ = find("tese") == nullptr ? 0 : below(4);
        taken_ = name_list("triangles", "triangles", "lines", "points").at(domain_);
        if (Shader* geometry = find("geom"); geometry != nullptr && below(2) == 0) {
            geometry->body = "gl_PrimitiveID = 1;\n";
            shaders_.back().body = "sum += gl_PrimitiveID;\n";
        }
    }

    /// False if this chain has no place for the change.
    bool apply(Change change) {
        const std::size_t edge = 1 + below(shaders_.size() - 1);
        return change_stages(change, shaders_[edge]) || change_varying(change, shaders_[edge - 1], shaders_[edge]);
    }

    [[nodiscard]] std::map<std::string, std::string> sources() const {
        constexpr auto domains = name_list("triangles", "quads", "isolines", "quads, point_mode");
        std::map<std::string, std::string> layouts{
            {"tesc", "layout(vertices = 3) out;\n"},
            {"tese", concat("layout(", domains.at(domain_), ") in;\n")},
            {"geom", concat("layout(", taken_, ") in;\nlayout(triangle_strip, max_vertices = 3) out;\n")},
            {"mesh", "layout(triangles, max_vertices = 3, max_primitives = 1) out;\n"},
            {"frag", "layout(location = 0) out vec4 color;\n"}};
        std::map<std::string, std::string> sources;
        for (Shader shader : shaders_) {
            shader.declarations.insert(0, layouts[shader.kind]);
            sources[shader.kind] = source_of(shader);
        }
        return sources;
    }

private:
    unsigned below(std::size_t bound) { return static_cast<unsigned>(random_() % bound); }

    Shader* find(std::string_view kind) {
        const auto found = std::ranges::find_if(shaders_, [&](const Shader& s) { return s.kind == kind; });
        return found == shaders_.end() ? nullptr : &*found;
    }

    /// Each leaves a free location after it, for a change to grow into.
    std::vector<Varying> random_varyings(const Shader& reader) {
        std::vector<Varying> varyings(1 + below(4));
        const bool has_block = below(3) == 0;
        unsigned location = below(2);
        for (Varying& v : varyings) {
            v = {location, std::string(name_list("float", "float", "int", "uint").at(below(4))), 1 + below(4)};
            if (v.scalar == "float" && v.rows > 1 && below(4) == 0) v.columns = 2;
            if (v.columns == 1 && below(4) == 0) v.length = 2;
            // The 2023.1 validator wrongly refuses a component on a per-vertex array of arrays.
            if (v.locations() == 1 && below(3) == 0) v.component = below(5 - v.rows);
            v.is_patch = reader.kind == "tese" && below(4) == 0;
            v.is_in_block = has_block && !v.is_patch;
            location += v.locations() + 1;
        }
        return varyings;
    }

    bool change_stages(Change change, Shader& reader) {
        const auto when = [](bool has_place, auto& part, const auto& value) {
            if (has_place) part = value;
            return has_place;
        };
        switch (change) {
            case Change::none:
                return true;
            case Change::renamed_member:
                return when(true, reader.block, "uniform Frame { vec4 tint; float padding; } frame;");
            case Change::moved_member:
                return when(true, reader.block, "uniform Frame { float gain; vec4 tint; } frame;");
            case Change::other_descriptor_type:
                return when(true, reader.block, "readonly buffer Frame { vec4 tint; float gain; } frame;");
            case Change::other_per_vertex:
                return when(reader.kind == "geom", reader.declarations,
                            "in gl_PerVertex { vec4 gl_Position; } gl_in[];\n");
            case Change::payload_without_task:
                return when(shaders_[0].kind == "mesh", shaders_[0].payload, "uint");
            case Change::other_payload:
                return when(reader.kind == "mesh", reader.payload, "uvec2");
            case Change::other_primitive:
                return when(shaders_.size() == 5, taken_, taken_ == "lines" ? "triangles" : "lines");
            case Change::unwritten_primitive_id:
                return when(reader.body.empty() && (find("geom") != nullptr || find("mesh") != nullptr) &&
                                reader.kind == "frag",
                            reader.body, "sum += gl_PrimitiveID;\n");
            case Change::no_control_stage:
                return std::erase_if(shaders_, [](const Shader& shader) { return shader.kind == "tesc"; }) != 0;
            default:
                return false;
        }
    }

    bool change_varying(Change change, Shader& writer, Shader& reader) {
        if (reader.inputs.empty()) return false;
        const unsigned chosen = below(reader.inputs.size());
        Varying& input = reader.inputs[chosen];
        const bool is_plain = input.columns == 1 && input.length == 0;
        const bool is_loose = !input.is_in_block;
        const auto erase_from = [&](std::vector<Varying>& side) { side.erase(side.begin() + chosen); };
        // Each case makes its change and then says whether it was one of that kind. If not, the chain is thrown away.
        switch (change) {
            case Change::unread_output:
                erase_from(reader.inputs);
                return is_loose;
            case Change::shorter_block:
                erase_from(reader.inputs);
                return !is_loose && std::ranges::any_of(reader.inputs, std::mem_fn(&Varying::is_in_block));
            case Change::missing_output:
                erase_from(writer.outputs);
                return true;
            case Change::loose_inputs:
                for (Varying& each : reader.inputs) each.is_in_block = false;
                return !is_loose;
            case Change::other_interpolation:
                input.is_flat = false;
                return input.scalar == "float" && !input.is_patch;
            case Change::wider_output:
                return --input.rows > 1 && is_plain;
            case Change::narrower_output:
                return ++input.rows + input.component <= 4 && is_plain;
            case Change::scalar_from_vector:
                return std::exchange(input.rows, 1) > 1 && is_plain;
            case Change::other_scalar_type:
                input.scalar = input.scalar == "float" ? "int" : "float";
                return input.columns == 1;
            case Change::other_bit_width:
                return std::exchange(input.scalar, "double") == "float" && is_plain && input.rows < 3 &&
                       input.component == 0;
            case Change::other_component:
                return ++input.component + input.rows <= 4 && is_plain;
            case Change::longer_array:
                return input.length++ != 0;
            case Change::shorter_array:
                return input.length-- != 0;
            case Change::matrix_as_columns:
                input.length = std::exchange(input.columns, 1);
                return input.length > 1;
            case Change::patch_on_one_side:
                input.is_patch = !input.is_patch;
                return reader.kind == "tese" && is_loose;
            default:
                return false;
        }
    }

    std::mt19937& random_;
    std::vector<Shader> shaders_;
    unsigned domain_ = 0;
    std::string_view taken_;  ///< The geometry stage's input primitive.
};

}  // namespace

RandomPipeline random_pipeline(std::mt19937& random, bool may_use_mesh_shaders) {
    constexpr auto first_fault = static_cast<std::size_t>(Change::missing_output);
    const std::size_t index =
        random() % 2 == 0 ? random() % first_fault : first_fault + random() % (enum_names<Change>.size() - first_fault);
    auto change = static_cast<Change>(index);
    if (!may_use_mesh_shaders && (change == Change::payload_without_task || change == Change::other_payload))
        change = Change::none;
    for (;;) {
        Chain chain(random, may_use_mesh_shaders);
        if (chain.apply(change)) return {change, chain.sources()};
    }
}

}  // namespace shaderc_cook::test
