#include "codegen/struct_types.hpp"

#include <limits>

#include "runtime/members.hpp"
#include "shaderc_cook/stable_hash.hpp"

namespace shaderc_cook {
namespace {

constexpr std::uint32_t unlimited = std::numeric_limits<std::uint32_t>::max();

constexpr std::string_view helper_types =
    R"(/// An array element or matrix column that takes more room on the GPU than it needs.
template <class T, ::std::size_t Stride>
struct Padded {
    T value{};
    ::std::uint8_t padding[Stride - sizeof(T)]{};
};

/// An array whose last element has no padding, because the scalar layout puts the next member there.
template <class T, ::std::size_t Stride, ::std::size_t Count>
struct Clipped {
    Padded<T, Stride> first[Count - 1]{};
    T last{};

    constexpr T& operator[](::std::size_t i) { return i + 1 < Count ? first[i].value : last; }
    constexpr const T& operator[](::std::size_t i) const { return i + 1 < Count ? first[i].value : last; }
};

/// The bits of an IEEE half.
struct Float16 {
    ::std::uint16_t bits{};
};

/// The bits of a bfloat16_t, a floate4m3_t and a floate5m2_t.
struct BFloat16 {
    ::std::uint16_t bits{};
};
struct FloatE4M3 {
    ::std::uint8_t bits{};
};
struct FloatE5M2 {
    ::std::uint8_t bits{};
};
)";

constexpr std::string_view alignment_helpers = R"(
/// Holds a T where the GPU's layout does not give it the alignment that it asks for. Assign to it, or convert it back.
template <class T>
struct Unaligned {
    ::std::uint8_t bytes[sizeof(T)]{};

    Unaligned() = default;
    Unaligned(const T& value) { ::std::memcpy(bytes, static_cast<const void*>(&value), sizeof(T)); }
    operator T() const {
        T value{};
        ::std::memcpy(static_cast<void*>(&value), bytes, sizeof(T));
        return value;
    }
};

template <class T, ::std::size_t Alignment>
using Fitted = ::std::conditional_t<alignof(T) <= Alignment, T, Unaligned<T>>;
)";

/// No buffer promises more than this to what is placed in it.
constexpr std::uint32_t buffer_alignment = 16;

/// The largest power of two that divides all of these.
std::uint32_t common_alignment(std::initializer_list<std::uint32_t> numbers) {
    std::uint32_t bits = 0;
    for (const std::uint32_t number : numbers) bits |= number;
    return bits & (0 - bits);
}

/// The std430 alignment that the members would have, or 0 if their offsets show a tighter layout.
std::uint32_t standard_alignment(const std::vector<Member>& members) {
    std::uint32_t largest = 1;
    for (const Member& member : members) {
        std::uint32_t own = member.type == "pointer" ? pointer_bytes : standard_alignment(member.members);
        if (const auto type = parse_value_type(member.type)) {
            own = type->scalar_bytes * std::bit_ceil(member.row_major ? type->columns : type->rows);
        }
        if (own == 0 || member.offset % own != 0 || member.array_stride % own != 0 || member.matrix_stride % own != 0)
            return 0;
        largest = std::max(largest, own);
    }
    return largest;
}

/// The `sizeof` for a struct member's type. Where there is room, a lone struct gets the tail padding that it would
/// have in an array, so that both uses are one type.
std::uint32_t struct_size(const Member& member, std::uint32_t room, BlockKind kind) {
    if (member.size > room) return static_cast<std::uint32_t>(occupied_bytes(member, member.array.dims.size()));
    if (!member.array_strides.empty()) return member.array_strides.back();
    const std::uint32_t standard = standard_alignment(member.members);
    const std::uint32_t least = standard != 0 && kind == BlockKind::uniform ? 16 : scalar_alignment(member);
    const std::uint32_t whole = round_up(member.size, std::max(standard, least));
    return whole <= room ? whole : member.size;
}

bool is_runtime_array(const Member& member) { return member.array_count == 0; }

/// What a struct's name is hashed over: the layout, without what only a sidecar cares about.
void hash_layout(StableHasher& hasher, const std::vector<Member>& members) {
    hasher.add(static_cast<std::uint64_t>(members.size()));
    for (const Member& member : members) {
        hasher.add(member.name, member.type, member.offset, member.array.dims, member.array_strides,
                   member.matrix_stride, member.row_major, member.type_name);
        hash_layout(hasher, member.members);
    }
}

std::string assertions_for(const std::string& type, const std::vector<std::pair<std::string, std::uint32_t>>& offsets,
                           std::uint32_t size, bool may_grow) {
    std::string text;
    for (const auto& [member, offset] : offsets)
        append(text, "static_assert(offsetof(", type, ", ", member, ") == ", offset, ");\n");
    const std::string rounded =
        concat('(', size, " + alignof(", type, ") - 1) / alignof(", type, ") * alignof(", type, ')');
    if (size != 0) append(text, "static_assert(sizeof(", type, ") == ", may_grow ? rounded : concat(size), ");\n");
    return text;
}

}  // namespace

StructTypes::StructTypes(const CodegenOptions& options)
    : prefix_(concat("::", options.effective_namespace(), "::types::")) {
    for (const TypeMapping& mapping : options.types) mappings_[mapping.glsl] = mapping.cpp;
}

std::optional<StructTypes::CppType> StructTypes::mapped(const std::string& glsl, std::uint32_t size,
                                                        std::uint32_t alignment) {
    const auto mapping = mappings_.find(glsl);
    if (mapping == mappings_.end()) return std::nullopt;
    // Through an alias, so that a member named like the type cannot hide it.
    const std::string alias = "Mapped_" + glsl;
    mapping_checks_[glsl] = concat("using ", alias, " = ", mapping->second, ";\nstatic_assert(sizeof(", alias,
                                   ") == ", size, ", \"the C++ type for ", glsl, " must take ", size, " bytes\");\n");
    return CppType{prefix_ + alias, size, alignment, {}, common_alignment({size})};
}

StructTypes::CppType StructTypes::fitted(CppType type, std::uint32_t alignment) const {
    alignment = std::max(alignment, type.alignment);
    if (type.most_alignment <= alignment) return type;
    type.name = concat(prefix_, "Fitted<", type.name, ", ", alignment, '>');
    type.most_alignment = alignment;
    return type;
}

StructTypes::CppType StructTypes::value_type(const ValueType& type) {
    CppType cpp{{}, type.column_bytes(), type.scalar_bytes};
    if (auto own = mapped(spelling_of(type), cpp.size, cpp.alignment)) return *own;
    if (type.rows > 1) {
        cpp.name = concat("::std::array<", value_type(type.scalar()).name, ", ", type.rows, '>');
    } else if (type.kind >= ScalarKind::bfloat) {
        constexpr auto names = name_list("BFloat16", "FloatE4M3", "FloatE5M2");
        cpp.name = concat(prefix_,
                          names.at(static_cast<std::size_t>(type.kind) - static_cast<std::size_t>(ScalarKind::bfloat)));
    } else if (type.kind != ScalarKind::floating) {
        cpp.name =
            concat(type.kind == ScalarKind::signed_integer ? "::std::int" : "::std::uint", 8 * type.scalar_bytes, "_t");
    } else {
        cpp.name = type.scalar_bytes == 2 ? prefix_ + "Float16" : spelling_of(type);
    }
    return cpp;
}

StructTypes::CppType StructTypes::matrix_type(const ValueType& type, const Member& member, std::uint32_t alignment) {
    const std::uint32_t count = member.row_major ? type.rows : type.columns;
    const CppType line = padded(fitted(value_type(type.vector_of(member.row_major ? type.columns : type.rows)),
                                       common_alignment({alignment, member.matrix_stride})),
                                member.matrix_stride);
    const std::uint32_t size = count * member.matrix_stride;
    // A user's matrix type has packed columns. So a mat3 whose columns are padded to four fits their mat3x4.
    const ValueType stored{type.kind, type.scalar_bytes, member.matrix_stride / type.scalar_bytes, type.columns};
    if (auto own = member.row_major ? std::nullopt : mapped(spelling_of(stored), size, type.scalar_bytes)) return *own;
    return {concat("::std::array<", line.name, ", ", count, '>'), size, type.scalar_bytes, {}, line.most_alignment};
}

StructTypes::CppType StructTypes::padded(CppType type, std::uint32_t stride) const {
    if (type.size >= stride) return type;
    return {concat(prefix_, "Padded<", type.name, type.extents, ", ", stride, '>'),
            stride,
            type.alignment,
            {},
            type.most_alignment};
}

StructTypes::CppType StructTypes::element_type(const Member& member, std::uint32_t room, const Place& place) {
    if (member.type == "pointer")
        return mapped("pointer", pointer_bytes, pointer_bytes)
            .value_or(CppType{"::std::uint64_t", pointer_bytes, pointer_bytes});
    if (const auto type = parse_value_type(member.type))
        return type->columns > 1 ? matrix_type(*type, member, place.alignment) : value_type(*type);
    return define(member.type_name, member.members, struct_size(member, room, place.kind), place);
}

StructTypes::CppType StructTypes::member_type(const Member& member, std::uint32_t room, std::size_t first_level,
                                              const Place& place) {
    Place inner = place;
    for (const std::uint32_t stride : member.array_strides)
        inner.alignment = common_alignment({inner.alignment, stride});
    CppType type = fitted(element_type(member, room, inner), inner.alignment);
    for (std::size_t level = member.array.dims.size(); level-- > 0;) {
        const std::uint32_t count = member.array.dims[level];
        const std::uint32_t stride = member.array_strides[level];
        const bool is_clipped = member.size > room && type.size < stride;
        if (is_clipped && count > 1) {
            type = {concat(prefix_, "Clipped<", type.name, type.extents, ", ", stride, ", ", count, '>'),
                    (count - 1) * stride + type.size,
                    type.alignment,
                    {},
                    type.most_alignment};
            continue;
        }
        if (!is_clipped) type = padded(std::move(type), stride);
        if (level < first_level) break;
        type.extents = concat('[', count, ']', type.extents);
        type.size *= count;
    }
    return type;
}

/// A `size` of 0 asks for the smallest that holds the members.
StructTypes::CppType StructTypes::define(const std::string& name, const std::vector<Member>& members,
                                         std::uint32_t size, const Place& place) {
    NameScope scope;
    std::vector<std::string> names;
    names.reserve(members.size());
    for (const Member& member : members) scope.reserve(member.name);
    for (const Member& member : members) names.push_back(scope.take(member.name));

    std::string body;
    std::vector<std::pair<std::string, std::uint32_t>> offsets;
    std::uint32_t end = 0;
    std::uint32_t alignment = 1;
    const auto pad_to = [&](std::uint32_t offset) {
        if (offset > end)
            append(body, "    ::std::uint8_t ", scope.make_up(concat("padding", end)), '[', offset - end, "]{};\n");
        end = std::max(end, offset);
    };
    const std::uint32_t fixed_size =
        !members.empty() && is_runtime_array(members.back()) ? members.back().offset : size;
    std::uint32_t most_alignment = 0;
    StableHasher hasher;
    std::string tail;
    for (std::size_t i = 0; i < members.size(); ++i) {
        const Member& member = members[i];
        const std::uint32_t limit = i + 1 < members.size() ? members[i + 1].offset : (size == 0 ? unlimited : size);
        Place inner = place;
        inner.alignment = common_alignment({buffer_alignment, member.offset, fixed_size});
        const CppType type = member_type(member, limit - member.offset, is_runtime_array(member) ? 1 : 0, inner);
        hasher.add(type.size);
        pad_to(member.offset);
        if (is_runtime_array(member)) {
            const std::string element = scope.make_up(member.name + "_element");
            append(tail, "    using ", element, " = ", type.name, type.extents,
                   ";\n    static constexpr ::std::size_t ", scope.make_up(member.name + "_offset"), " = ",
                   member.offset, ";\n    static constexpr ::std::size_t ", scope.make_up(member.name + "_stride"),
                   " = ", member.array_stride, ";\n    static_assert(sizeof(", element, ") == ", member.array_stride,
                   ");\n");
            size = member.offset;
            continue;
        }
        append(body, "    ", type.name, ' ', names[i], type.extents, "{};  // ", member.row_major ? "row_major " : "",
               type_text(member), '\n');
        offsets.emplace_back(names[i], member.offset);
        end += type.size;
        alignment = std::max(alignment, type.alignment);
        most_alignment = std::max(most_alignment, type.most_alignment);
    }
    if (size == 0 && tail.empty()) size = round_up(end, alignment);
    pad_to(size);
    // Nothing follows a block whose size is free, so an over-aligned member may lengthen it.
    const bool may_grow = most_alignment != 0 && size % most_alignment != 0;
    if (may_grow) hasher.add(may_grow);

    hash_layout(hasher, members);
    const std::string base = cpp_identifier(name);
    const std::string cpp_name =
        concat(base, base.ends_with('_') ? "" : "_", to_hex(hasher.add(name, size).hash()).substr(4));
    place.named.push_back({name, place.block.name, cpp_name});
    // The scalar layout lets a struct end short of its alignment, which C++ allows only when packed.
    const bool is_packed = size % alignment != 0;
    const auto [entry, is_new] = defined_.try_emplace(
        cpp_name, CppType{prefix_ + cpp_name, size, is_packed ? 1 : alignment, {}, is_packed ? 0 : most_alignment});
    if (!is_new) return entry->second;
    append(structs_, is_packed ? "\n#pragma pack(push, 1)" : "", "\nstruct ", cpp_name, " {\n", body, tail, "};\n",
           is_packed ? "#pragma pack(pop)\n" : "");
    structs_ += assertions_for(cpp_name, offsets, size, may_grow);
    return entry->second;
}

void StructTypes::add_block(const BufferLayout& block, BlockKind kind, std::vector<NamedType>& named) {
    std::uint32_t size = block.stride >= occupied_bytes(block) ? block.stride : 0;
    if (kind == BlockKind::push_constants) size = round_up(block.size, 4U);
    if (kind == BlockKind::shader_record) size = block.size;
    define(block.name, block.members, size, {block, kind, named});
}

std::string StructTypes::mapped_types() const {
    std::string text;
    for (const auto& [glsl, check] : mapping_checks_) text += check;
    return text;
}

std::string StructTypes::definitions() const {
    return concat(helper_types, mapping_checks_.empty() ? "" : alignment_helpers, structs_);
}

}  // namespace shaderc_cook
