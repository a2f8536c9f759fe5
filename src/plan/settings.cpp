#include "plan/settings.hpp"

#include <algorithm>
#include <limits>

#include "runtime/diagnostics.hpp"

namespace shaderc_cook {

void Family::apply(const Settings& layer) {
    for_each_field<CompileOptions>([&](const auto& row) {
        if (layer.given.contains(row.name)) options.*row.member = layer.options.*row.member;
    });
    if (layer.name) name_template = *layer.name;
    const auto replace = [&](const Axis& axis, const std::optional<std::string>& fixed_value) {
        std::erase_if(matrix, [&](const Axis& old) { return old.name == axis.name; });
        options.define(axis.name, fixed_value);
    };
    for (const Axis& define : layer.defines) replace(define, define.values.front());
    for (const Axis& axis : layer.matrix) {
        replace(axis, std::nullopt);
        matrix.push_back(axis);
    }
    std::sort(matrix.begin(), matrix.end(), [](const Axis& a, const Axis& b) { return a.name < b.name; });
}

void Family::apply_command_line(Settings layer) {
    move_to_end(layer.give(&CompileOptions::include_dirs), options.include_dirs);
    for (const Axis& define : layer.defines) {
        const auto is_named = [&](const Axis& axis) { return axis.name == define.name; };
        if (std::any_of(matrix.begin(), matrix.end(), is_named)) layer.matrix.push_back(define);
    }
    apply(layer);
}

std::size_t Family::permutation_count() const {
    std::size_t count = 1;
    for (const Axis& axis : matrix) {
        count = std::min<std::size_t>(count * axis.values.size(), std::numeric_limits<std::uint32_t>::max());
    }
    return count;
}

std::vector<Define> Family::choices(std::size_t permutation) const {
    std::vector<Define> defines;
    defines.reserve(matrix.size());
    std::size_t period = permutation_count();
    for (const Axis& axis : matrix) {
        period /= axis.values.size();
        const auto& value = axis.values[permutation / period % axis.values.size()];
        if (value) defines.push_back({axis.name, *value});
    }
    return defines;
}

}  // namespace shaderc_cook
