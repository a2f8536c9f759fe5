#include "shaderc_cook/vulkan/vertex_input.hpp"

#include <algorithm>

#include "runtime/members.hpp"
#include "runtime/strings.hpp"
#include "runtime/value_type.hpp"
#include "shaderc_cook/vulkan/enums.hpp"

namespace shaderc_cook::vulkan {
namespace {

/// One matrix column or array element, as the vector that runs from its location's component 0 to its own end.
struct Column {
    std::uint32_t location = 0;
    ValueType type{};
    const Variable* variable = nullptr;
};

Diagnostic input_error(const Variable& input, std::string_view problem) {
    return {.message = concat("vertex input '", input.name, "' (", input.type, ") ", problem)};
}

Result<void> add_columns(const Variable& input, std::vector<Column>& columns) {
    const auto type = parse_value_type(input.type);
    if (!type || type->kind == ScalarKind::boolean) return input_error(input, "has no vertex format");
    if (input.array_count == 0) return input_error(input, "is an array with no length");

    // A 64-bit value takes two components; any smaller one takes one.
    const std::uint32_t width = type->scalar_bytes == 8 ? 2 : 1;
    const bool fits = input.component < 4 && input.component % width == 0 && input.component + type->rows * width <= 4;
    if (input.component != 0 && !fits) return input_error(input, concat("cannot start at component ", input.component));

    const std::uint32_t step = type->column_locations();
    const std::uint64_t end = input.location + std::uint64_t{input.array_count} * type->columns * step;
    if (end > max_vertex_locations) return input_error(input, concat("goes past location ", max_vertex_locations - 1));

    for (std::uint32_t location = input.location; location < end; location += step) {
        columns.push_back({location, type->vector_of(input.component / width + type->rows), &input});
    }
    return {};
}

/// Joins the columns that one attribute feeds. They are sorted by location.
Result<std::vector<Column>> merge_columns(const std::vector<Column>& columns) {
    std::vector<Column> merged;
    for (const Column& column : columns) {
        if (merged.empty() || column.location >= merged.back().location + merged.back().type.column_locations()) {
            merged.push_back(column);
            continue;
        }
        Column& first = merged.back();
        // A dvec3 leaves half of its second location free, and a double there is the attribute's fourth value.
        const std::uint32_t rows = (column.location - first.location) * 2 + column.type.rows;
        if (column.type.scalar() != first.type.scalar() || rows > 4) {
            return input_error(*column.variable, concat("cannot share location ", column.location, " with '",
                                                        first.variable->name, "' (", first.variable->type, ')'));
        }
        first.type.rows = std::max(first.type.rows, rows);
    }
    return merged;
}

}  // namespace

Result<VertexLayout> vertex_layout(std::span<const Variable> inputs, std::uint32_t binding) {
    std::vector<Column> columns;
    for (const Variable& input : inputs) {
        if (auto added = add_columns(input, columns); !added) return added.error();
    }
    std::stable_sort(columns.begin(), columns.end(),
                     [](const Column& a, const Column& b) { return a.location < b.location; });
    const auto merged = merge_columns(columns);
    if (!merged) return merged.error();

    VertexLayout layout;
    std::uint32_t stride_alignment = 4;
    for (const Column& column : *merged) {
        const auto format = vertex_format(vertex_format_of(column.type));
        if (!format) return input_error(*column.variable, "has no vertex format");
        const std::uint32_t alignment = std::max(column.type.scalar_bytes, 4U);
        const std::uint32_t offset = round_up(layout.stride, alignment);
        layout.attributes.push_back({column.location, binding, *format, offset});
        layout.stride = offset + column.type.column_bytes();
        stride_alignment = std::max(stride_alignment, alignment);
    }
    layout.stride = round_up(layout.stride, stride_alignment);
    return layout;
}

}  // namespace shaderc_cook::vulkan
