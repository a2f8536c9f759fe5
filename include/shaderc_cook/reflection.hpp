// The interface of one shader stage. docs/sidecar.md describes each field.
//
// The order of the field lists below is the order of the hash's input. Rows marked `added` came with format 2.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <tuple>
#include <variant>
#include <vector>

#include "shaderc_cook/fields.hpp"

namespace shaderc_cook {

enum class Stage : std::uint8_t {
    vertex,
    tess_control,
    tess_evaluation,
    geometry,
    fragment,
    compute,
    task,
    mesh,
    raygen,
    intersection,
    any_hit,
    closest_hit,
    miss,
    callable,
};

template <>
inline constexpr auto enum_names<Stage> =
    name_list("vertex", "tess_control", "tess_evaluation", "geometry", "fragment", "compute", "task", "mesh", "raygen",
              "intersection", "any_hit", "closest_hit", "miss", "callable");

/// `VkDescriptorType`. The dynamic buffers and `mutable` occur only in layouts, where the user asks for them.
enum class DescriptorType : std::uint8_t {
    sampler,
    combined_image_sampler,
    sampled_image,
    storage_image,
    uniform_texel_buffer,
    storage_texel_buffer,
    uniform_buffer,
    storage_buffer,
    uniform_buffer_dynamic,
    storage_buffer_dynamic,
    input_attachment,
    acceleration_structure,
    mutable_type,
};

template <>
inline constexpr auto enum_names<DescriptorType> =
    name_list("sampler", "combined_image_sampler", "sampled_image", "storage_image", "uniform_texel_buffer",
              "storage_texel_buffer", "uniform_buffer", "storage_buffer", "uniform_buffer_dynamic",
              "storage_buffer_dynamic", "input_attachment", "acceleration_structure", "mutable");

/// What the declaration allows, whatever the code does. The values are bit sets.
enum class Access : std::uint8_t { none, read_only, write_only, read_write };

template <>
inline constexpr auto enum_names<Access> = name_list("none", "read_only", "write_only", "read_write");

constexpr Access operator|(Access a, Access b) {
    return static_cast<Access>(static_cast<unsigned>(a) | static_cast<unsigned>(b));
}

/// The dimensions of an array, outermost first. Both lists are empty for a non-array.
struct ArrayShape {
    /// 0 stands for a runtime-sized dimension. Specialization constants count with their defaults.
    std::vector<std::uint32_t> dims{};
    /// Empty, or one entry for each dimension: "" for a fixed one, else an expression such as "(($3*2)+1)", where
    /// `$3` is the specialization constant with id 3.
    std::vector<std::string> spec{};
};

template <>
inline constexpr auto fields<ArrayShape> =
    field_list(field("arrayDims", &ArrayShape::dims).sparse(), field("arraySpec", &ArrayShape::spec).sparse());

struct Member {
    std::string name{};
    std::string type{};        ///< A GLSL type, "struct" or "pointer".
    std::uint32_t offset = 0;  ///< From the start of the enclosing struct or block.
    std::uint32_t size = 0;
    std::uint32_t array_count = 1;   ///< The product of the dimensions.
    std::uint32_t array_stride = 0;  ///< Of the outermost dimension.
    std::uint32_t matrix_stride = 0;
    ArrayShape array{};
    std::vector<std::uint32_t> array_strides{};  ///< One for each dimension.
    bool row_major = false;
    Access access = Access::read_write;  ///< Set only where the member allows less than its resource.
    std::string type_name{};             ///< A struct's name, or the name of a pointer's pointee.
    std::vector<Member> members{};
};

inline auto order_key(const Member& member) { return std::tie(member.offset, member.name); }

template <>
inline constexpr auto fields<Member> =
    field_list(field("name", &Member::name), field("type", &Member::type), field("offset", &Member::offset),
               field("size", &Member::size), field("arrayCount", &Member::array_count),
               field("arrayStride", &Member::array_stride), field("matrixStride", &Member::matrix_stride),
               embedded(&Member::array), field("arrayStrides", &Member::array_strides).sparse(),
               field("rowMajor", &Member::row_major).sparse(), field("access", &Member::access).sparse(),
               field("typeName", &Member::type_name).sparse(), unordered("members", &Member::members).sparse());

struct BufferLayout {
    std::string name{};
    std::uint32_t size = 0;  ///< To the end of the last member. A runtime array counts as empty.
    std::vector<Member> members{};
    std::uint32_t stride = 0;  ///< Of a pointee: the bytes from `p[i]` to `p[i + 1]`. 0 if nothing steps through it.
};

inline auto order_key(const BufferLayout& buffer) { return std::tie(buffer.name); }

template <>
inline constexpr auto fields<BufferLayout> =
    field_list(field("name", &BufferLayout::name), field("size", &BufferLayout::size),
               field("stride", &BufferLayout::stride).added(), unordered("members", &BufferLayout::members));

enum class ImageDimension : std::uint8_t { one_d, two_d, three_d, cube, rect, buffer, subpass };

template <>
inline constexpr auto enum_names<ImageDimension> = name_list("1d", "2d", "3d", "cube", "rect", "buffer", "subpass");

struct Image {
    ImageDimension dimension = ImageDimension::two_d;
    bool arrayed = false;
    bool multisampled = false;
    bool shadow = false;         ///< Only ever set for a combined image sampler.
    std::string sampled_type{};  ///< "float", "int", "uint"...
    std::string format{};        ///< The GLSL format qualifier, such as "rgba8"; empty without one.
};

template <>
inline constexpr auto fields<Image> =
    field_list(field("dimension", &Image::dimension), field("arrayed", &Image::arrayed),
               field("multisampled", &Image::multisampled), field("shadow", &Image::shadow),
               field("sampledType", &Image::sampled_type), field("format", &Image::format).sparse());

struct Resource {
    std::string name{};  ///< The instance name, or the block's where there is none.
    std::uint32_t set = 0;
    std::uint32_t binding = 0;
    DescriptorType type = DescriptorType::sampler;
    std::uint32_t array_count = 1;  ///< 0 for a runtime-sized array.
    ArrayShape array{};
    Access access = Access::read_only;
    std::optional<Image> image{};
    std::optional<std::uint32_t> input_attachment_index{};
    std::optional<BufferLayout> buffer{};
};

inline auto order_key(const Resource& resource) { return std::tie(resource.set, resource.binding, resource.name); }

template <>
inline constexpr auto fields<Resource> =
    field_list(field("name", &Resource::name), field("set", &Resource::set), field("binding", &Resource::binding),
               field("type", &Resource::type), field("arrayCount", &Resource::array_count), embedded(&Resource::array),
               field("access", &Resource::access), field("image", &Resource::image).sparse(),
               field("inputAttachmentIndex", &Resource::input_attachment_index).sparse(),
               field("buffer", &Resource::buffer).sparse());

/// A push constant block or a shader record. `offset` is its lowest member's, and `size` runs from there.
struct InlineBlock {
    std::string name{};
    std::uint32_t offset = 0;
    std::uint32_t size = 0;
    BufferLayout buffer{};
};

inline auto order_key(const InlineBlock& block) { return std::tie(block.offset, block.name); }

template <>
inline constexpr auto fields<InlineBlock> =
    field_list(field("name", &InlineBlock::name), field("offset", &InlineBlock::offset),
               field("size", &InlineBlock::size), field("buffer", &InlineBlock::buffer));

/// `per_vertex` is a fragment input that sees each vertex's value, uninterpolated.
enum class Interpolation : std::uint8_t { smooth, flat, noperspective, per_vertex };

template <>
inline constexpr auto enum_names<Interpolation> = name_list("smooth", "flat", "noperspective", "per_vertex");

enum class Sampling : std::uint8_t { center, centroid, sample };

template <>
inline constexpr auto enum_names<Sampling> = name_list("center", "centroid", "sample");

/// A stage input or output. Blocks and structs are listed member by member, as "block.member".
struct Variable {
    std::string name{};
    std::uint32_t location = 0;
    std::uint32_t component = 0;
    std::string type{};
    std::uint32_t array_count = 1;  ///< Without the per-vertex dimension.
    ArrayShape array{};
    std::uint32_t index = 0;  ///< The dual-source blend index.
    bool patch = false;
    bool per_primitive = false;
    Interpolation interpolation = Interpolation::smooth;
    Sampling sampling = Sampling::center;
    std::string format{};      ///< Vertex inputs only: a default `VkFormat` for one column, by its full name.
    bool passthrough = false;  ///< A geometry input that also reaches the next stage, as if it were an output.
};

inline auto order_key(const Variable& variable) {
    return std::tie(variable.location, variable.component, variable.name);
}

template <>
inline constexpr auto fields<Variable> = field_list(
    field("name", &Variable::name), field("location", &Variable::location), field("component", &Variable::component),
    field("type", &Variable::type), field("arrayCount", &Variable::array_count), embedded(&Variable::array),
    field("index", &Variable::index).sparse(), field("patch", &Variable::patch).sparse(),
    field("perPrimitive", &Variable::per_primitive).sparse(), field("interpolation", &Variable::interpolation).sparse(),
    field("sampling", &Variable::sampling).sparse(), field("format", &Variable::format).sparse(),
    field("passthrough", &Variable::passthrough).added());

/// A value that a JSON number cannot carry safely is text: an integer beyond 2^53, "inf", "-inf", "nan" or "-0".
using ConstantValue = std::variant<bool, double, std::string>;

struct SpecConstant {
    std::string name{};  ///< Empty for one that only sets a workgroup size.
    std::uint32_t id = 0;
    std::string type{};
    ConstantValue default_value{};
};

inline auto order_key(const SpecConstant& constant) { return std::tie(constant.id); }

template <>
inline constexpr auto fields<SpecConstant> =
    field_list(field("name", &SpecConstant::name), field("id", &SpecConstant::id), field("type", &SpecConstant::type),
               field("default", &SpecConstant::default_value));

enum class PayloadKind : std::uint8_t {
    ray_payload,
    incoming_ray_payload,
    hit_attribute,
    callable_data,
    incoming_callable_data,
    task_payload,
};

template <>
inline constexpr auto enum_names<PayloadKind> = name_list("ray_payload", "incoming_ray_payload", "hit_attribute",
                                                          "callable_data", "incoming_callable_data", "task_payload");

/// Data that stages hand to each other. It has no layout in memory, so offsets are those of the scalar layout.
struct Payload {
    PayloadKind kind = PayloadKind::ray_payload;
    Member value{};
};

inline auto order_key(const Payload& payload) { return std::tie(payload.kind, payload.value.name); }

template <>
inline constexpr auto fields<Payload> = field_list(field("kind", &Payload::kind), embedded(&Payload::value));

/// Everything that `stableHash` covers, and nothing else.
struct Reflection {
    Stage stage = Stage::vertex;
    std::string entry_point{};
    std::optional<std::array<std::uint32_t, 3>> workgroup_size{};
    std::vector<std::string> workgroup_size_spec{};  ///< As `ArrayShape::spec`, for x, y and z.
    std::vector<Resource> resources{};
    std::vector<InlineBlock> push_constants{};
    std::vector<Variable> inputs{};
    std::vector<Variable> outputs{};
    std::vector<SpecConstant> spec_constants{};
    std::vector<BufferLayout> pointees{};  ///< What buffer references point to, once each.
    std::vector<InlineBlock> shader_records{};
    std::vector<Payload> payloads{};
};

template <>
inline constexpr auto fields<Reflection> = field_list(
    field("stage", &Reflection::stage), field("entryPoint", &Reflection::entry_point),
    field("workgroupSize", &Reflection::workgroup_size).sparse(),
    field("workgroupSizeSpec", &Reflection::workgroup_size_spec).sparse(),
    unordered("resources", &Reflection::resources), unordered("pushConstants", &Reflection::push_constants),
    unordered("inputs", &Reflection::inputs), unordered("outputs", &Reflection::outputs),
    unordered("specConstants", &Reflection::spec_constants), unordered("pointees", &Reflection::pointees).sparse(),
    unordered("shaderRecords", &Reflection::shader_records).sparse(),
    unordered("payloads", &Reflection::payloads).sparse());

}  // namespace shaderc_cook
