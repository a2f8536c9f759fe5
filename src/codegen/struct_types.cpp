#include "codegen/struct_types.hpp"

#include <limits>

#include "codegen/helper_types.hpp"
#include "runtime/members.hpp"
#include "shaderc_cook/stable_hash.hpp"

namespace shaderc_cook {
namespace {

constexpr std::uint32_t unlimited = std::numeric_limits<std::uint32_t>::max();

/// No buffer promises more than this to what is placed in it.
constexpr std::uint32_t buffer_alignment = 16;

/// The largest power of two that divides all of these.
std::uint32_t common_alignment(std::initializer_list<std::uint32_t> numbers) {
    std::uint32_t bits = 0;
    for (const std::uint32_t number : numbers) bits |= number;
    return bits & (0 - bits);
}

bool is_runtime_array(const Member& member) { return member.array_count == 0; }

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

std::string scalar_type_name(const ValueType& type, const std::string& types) {
    if (type.kind >= ScalarKind::bfloat) {
        constexpr auto names = name_list("BFloat16", "FloatE4M3", "FloatE5M2");
        return concat(types,
                      names.at(static_cast<std::size_t>(type.kind) - static_cast<std::size_t>(ScalarKind::bfloat)));
    }
    if (type.kind == ScalarKind::floating) return type.scalar_bytes == 2 ? types + "Float16" : spelling_of(type);
    return concat(type.kind == ScalarKind::signed_integer ? "::std::int" : "::std::uint", 8 * type.scalar_bytes, "_t");
}

StructTypes::StructTypes(const CodegenOptions& options, const StructSizes* sizes)
    : outer_prefix_(concat("::", options.effective_namespace(), "::")),
      prefix_(outer_prefix_ + "types::"),
      sizes_(sizes) {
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
    return CppType{outer_prefix_ + alias, size, alignment, {}, common_alignment({size})};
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
    cpp.name = type.rows > 1 ? concat("::std::array<", value_type(type.scalar()).name, ", ", type.rows, '>')
                             : scalar_type_name(type, prefix_);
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
    return struct_type(member.type_name, member.members, need_of_member(member, room, place.kind), place);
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

StructTypes::CppType StructTypes::struct_type(const std::string& name, const std::vector<Member>& members,
                                              const SizeNeed& need, const Place& place) {
    StableHasher hasher;
    hash_layout(hasher.add(name), members);
    const std::uint64_t identity = hasher.hash();
    needs_.add(identity, need);
    const std::uint32_t size = sizes_ == nullptr ? need.size : sizes_->size_for(identity, need);
    CppType type = define(name, members, identity, size, place);

    // The stage knows it by the common type, unless the engine counts on its `sizeof`.
    const std::uint32_t named_size =
        sizes_ == nullptr || need.kind == SizeNeed::exact ? size : sizes_->common_size(identity);
    if (!by_identity_and_size_.contains({identity, named_size})) {
        std::vector<NamedType> unused;
        define(name, members, identity, named_size, {place.block, place.kind, unused});
    }
    const std::string& cpp_name = by_identity_and_size_.at({identity, named_size});
    place.named.push_back({name, place.block.name, cpp_name, identity, need.kind == SizeNeed::exact});
    names_[name].insert(cpp_name);
    return type;
}

/// A `size` of 0 asks for the smallest that holds the members.
StructTypes::CppType StructTypes::define(const std::string& name, const std::vector<Member>& members,
                                         std::uint64_t identity, std::uint32_t size, const Place& place) {
    std::string& remembered_name = by_identity_and_size_[{identity, size}];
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
    remembered_name = cpp_name;

    // The scalar layout lets a struct end short of its alignment, which C++ allows only when packed.
    const bool is_packed = size % alignment != 0;
    const auto [entry, is_new] = defined_.try_emplace(
        cpp_name, CppType{prefix_ + cpp_name, size, is_packed ? 1 : alignment, {}, is_packed ? 0 : most_alignment});
    if (is_new)
        definitions_.push_back(
            {cpp_name, identity, body + tail, assertions_for(cpp_name, offsets, size, may_grow), is_packed});
    return entry->second;
}

void StructTypes::add_block(const BufferLayout& block, BlockKind kind, std::vector<NamedType>& named) {
    struct_type(block.name, block.members, need_of_block(block, kind), {block, kind, named});
}

std::string StructTypes::mapped_types() const {
    std::string text;
    for (const auto& [glsl, check] : mapping_checks_) text += check;
    return text;
}

std::string StructTypes::definitions() const {
    std::map<std::uint64_t, std::vector<std::string_view>> twins;
    for (const Definition& definition : definitions_) twins[definition.identity].emplace_back(definition.name);
    std::string declarations;
    std::string structs;
    std::string conversions;
    for (const auto& [name, identity, members, assertions, is_packed] : definitions_) {
        append(structs, is_packed ? "\n#pragma pack(push, 1)" : "", "\nstruct ", name, " {\n", members);
        if (twins[identity].size() > 1) append(declarations, "struct ", name, ";\n");
        for (const std::string_view twin : twins[identity]) {
            if (twin == name) continue;
            append(structs, "    operator ", prefix_, twin, "() const;\n");
            append(conversions, "inline ", name, "::operator ", prefix_, twin, "() const { return ", prefix_,
                   "support::resized<", prefix_, twin, ">(*this); }\n");
        }
        append(structs, "};\n", is_packed ? "#pragma pack(pop)\n" : "", assertions);
    }
    return concat(helper_types, mapping_checks_.empty() ? "" : alignment_helpers,
                  declarations.empty() ? "" : twin_helper, declarations, structs, conversions);
}

}  // namespace shaderc_cook
