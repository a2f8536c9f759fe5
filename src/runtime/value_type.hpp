// GLSL's numeric types, between their spelling and their shape.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace shaderc_cook {

enum class ScalarKind : std::uint8_t {
    floating,
    signed_integer,
    unsigned_integer,
    boolean,
    bfloat,
    float_e4m3,
    float_e5m2
};

struct ValueType {
    ScalarKind kind = ScalarKind::floating;
    std::uint32_t scalar_bytes = 4;
    std::uint32_t rows = 1;  ///< A vector's components.
    std::uint32_t columns = 1;

    [[nodiscard]] ValueType scalar() const { return {kind, scalar_bytes, 1, 1}; }
    [[nodiscard]] ValueType vector_of(std::uint32_t count) const { return {kind, scalar_bytes, count, 1}; }
    [[nodiscard]] std::uint32_t column_bytes() const { return scalar_bytes * rows; }
    /// Interface locations taken by one column: two for dvec3 and dvec4.
    [[nodiscard]] std::uint32_t column_locations() const { return column_bytes() > 16 ? 2 : 1; }

    friend bool operator==(const ValueType&, const ValueType&) = default;
};

/// "float", "u16vec2", "mat2x3"... Empty for a shape that GLSL lacks.
std::string spelling_of(const ValueType& type);

/// Empty for "struct", "pointer" and anything else that is not a number, vector or matrix.
std::optional<ValueType> parse_value_type(std::string_view spelling);

/// The name of the `VkFormat` that holds one column exactly. Empty if there is none.
std::string vertex_format_of(const ValueType& type);

}  // namespace shaderc_cook
