#include "runtime/value_type.hpp"

#include <array>

#include "runtime/strings.hpp"

namespace shaderc_cook {
namespace {

struct ScalarSpelling {
    ScalarKind kind;
    std::uint32_t bytes;
    std::string_view name;
    std::string_view prefix;  ///< Before "vec" and "mat".
};

constexpr std::array<ScalarSpelling, 15> scalar_spellings{{
    {ScalarKind::floating, 4, "float", ""},
    {ScalarKind::signed_integer, 4, "int", "i"},
    {ScalarKind::unsigned_integer, 4, "uint", "u"},
    {ScalarKind::boolean, 4, "bool", "b"},
    {ScalarKind::floating, 8, "double", "d"},
    {ScalarKind::floating, 2, "float16_t", "f16"},
    {ScalarKind::signed_integer, 1, "int8_t", "i8"},
    {ScalarKind::signed_integer, 2, "int16_t", "i16"},
    {ScalarKind::signed_integer, 8, "int64_t", "i64"},
    {ScalarKind::unsigned_integer, 1, "uint8_t", "u8"},
    {ScalarKind::unsigned_integer, 2, "uint16_t", "u16"},
    {ScalarKind::unsigned_integer, 8, "uint64_t", "u64"},
    {ScalarKind::bfloat, 2, "bfloat16_t", "bf16"},
    {ScalarKind::float_e4m3, 1, "floate4m3_t", "fe4m3"},
    {ScalarKind::float_e5m2, 1, "floate5m2_t", "fe5m2"},
}};

bool is_extent(std::uint32_t count) { return count >= 2 && count <= 4; }

}  // namespace

std::string spelling_of(const ValueType& type) {
    for (const ScalarSpelling& scalar : scalar_spellings) {
        if (scalar.kind != type.kind || scalar.bytes != type.scalar_bytes) continue;
        if (type == type.scalar()) return std::string(scalar.name);
        if (!is_extent(type.rows)) break;
        if (type.columns == 1) return concat(scalar.prefix, "vec", type.rows);
        if (!is_extent(type.columns)) break;
        return concat(scalar.prefix, "mat", type.columns, type.columns == type.rows ? "" : concat('x', type.rows));
    }
    return {};
}

std::optional<ValueType> parse_value_type(std::string_view spelling) {
    for (const ScalarSpelling& scalar : scalar_spellings) {
        ValueType type{scalar.kind, scalar.bytes};
        if (spelling == scalar.name) return type;
        if (!spelling.starts_with(scalar.prefix) || spelling.size() < scalar.prefix.size() + 4) continue;
        const std::string_view shape = spelling.substr(scalar.prefix.size());
        type.rows = static_cast<std::uint32_t>(shape.back() - '0');
        if (shape.starts_with("mat")) type.columns = static_cast<std::uint32_t>(shape[3] - '0');
        if (spelling_of(type) == spelling) return type;
    }
    return std::nullopt;
}

std::string vertex_format_of(const ValueType& type) {
    constexpr std::array<std::string_view, 4> numeric_formats{"SFLOAT", "SINT", "UINT", "UINT"};
    if (static_cast<std::size_t>(type.kind) >= numeric_formats.size()) return {};
    std::string format = "VK_FORMAT_";
    for (const char channel : std::string_view("RGBA").substr(0, type.rows)) {
        append(format, channel, type.scalar_bytes * 8);
    }
    return concat(format, '_', numeric_formats.at(static_cast<std::size_t>(type.kind)));
}

}  // namespace shaderc_cook
