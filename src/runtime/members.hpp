// Facts derived from reflected members.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string>

#include "runtime/strings.hpp"
#include "runtime/value_type.hpp"
#include "shaderc_cook/reflection.hpp"

namespace shaderc_cook {

inline constexpr std::uint32_t pointer_bytes = 8;

template <class T>
constexpr T round_up(T value, T multiple) {
    return (value + multiple - 1) / multiple * multiple;
}

/// A pointee that its module does not name is called "pointee0", "pointee1" and so on.
inline constexpr std::string_view unnamed_pointee = "pointee";

inline bool is_made_up_pointee_name(std::string_view name) {
    return name.starts_with(unnamed_pointee) && name.size() > unnamed_pointee.size() &&
           is_digit(name[unnamed_pointee.size()]);
}

/// Where the last of these members ends.
inline std::uint32_t end_of(const std::vector<Member>& members) {
    std::uint32_t end = 0;
    for (const Member& member : members) end = std::max(end, member.offset + member.size);
    return end;
}

/// The size that the member would have if it were not an array.
inline std::uint32_t element_size(const Member& member) {
    if (member.type == "pointer") return pointer_bytes;
    const auto type = parse_value_type(member.type);
    if (!type) return end_of(member.members);
    if (type->columns == 1) return type->column_bytes();
    return (member.row_major ? type->rows : type->columns) * member.matrix_stride;
}

/// Up to the last byte that holds data. HLSL and the scalar layout put a member in the padding after an array.
inline std::uint64_t occupied_bytes(const Member& member, std::size_t from_level = 0) {
    std::uint64_t bytes = 0;
    if (const auto type = parse_value_type(member.type); type && type->columns > 1) {
        bytes = element_size(member) - member.matrix_stride +
                (member.row_major ? type->columns : type->rows) * type->scalar_bytes;
    } else if (member.members.empty()) {
        bytes = element_size(member);
    } else {
        bytes = member.members.back().offset + occupied_bytes(member.members.back());
    }
    for (std::size_t level = from_level; level < std::min(member.array.dims.size(), member.array_strides.size());
         ++level) {
        bytes += std::uint64_t{std::max(member.array.dims[level], 1U) - 1} * member.array_strides[level];
    }
    return bytes;
}

inline std::uint64_t occupied_bytes(const BufferLayout& block) {
    return block.members.empty() ? 0 : block.members.back().offset + occupied_bytes(block.members.back());
}

/// The size of its largest scalar.
inline std::uint32_t scalar_alignment(const Member& member) {
    if (member.type == "pointer") return pointer_bytes;
    if (const auto type = parse_value_type(member.type)) return type->scalar_bytes;
    std::uint32_t alignment = 1;
    for (const Member& inner : member.members) alignment = std::max(alignment, scalar_alignment(inner));
    return alignment;
}

/// "[3][4]", "[]" or "".
inline std::string subscripts_of(const ArrayShape& array) {
    std::string text;
    for (const std::uint32_t length : array.dims) append(text, '[', length == 0 ? "" : concat(length), ']');
    return text;
}

/// "vec4[3]", "Light[]", "Node*".
inline std::string type_text(const Member& member) {
    return concat(member.type_name.empty() ? member.type : member.type_name, member.type == "pointer" ? "*" : "",
                  subscripts_of(member.array));
}

inline std::string type_text(const Variable& variable) { return variable.type + subscripts_of(variable.array); }

}  // namespace shaderc_cook
