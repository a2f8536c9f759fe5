#include "plan/settings.hpp"

#include <algorithm>
#include <limits>

#include "runtime/diagnostics.hpp"

namespace shaderc_cook {
namespace {

std::vector<Axis>::const_iterator axis_named(const std::vector<Axis>& axes, const std::string& name) {
    return std::ranges::find_if(axes, [&](const Axis& axis) { return axis.name == name; });
}

std::optional<std::string> fixed_value_of(const std::string& name, const CompileOptions& options) {
    for (const Define& define : options.defines) {
        if (define.name == name) return define.value;
    }
    return std::nullopt;
}

/// Nothing if it cannot apply to this family. A define that is no axis here decides its term once and for all.
std::optional<Ban> ban_for(const Exclusion& exclusion, const Family& family) {
    Ban ban;
    for (const Axis& excluded : exclusion) {
        const auto axis = axis_named(family.matrix, excluded.name);
        if (axis == family.matrix.end()) {
            if (!std::ranges::contains(excluded.values, fixed_value_of(excluded.name, family.options)))
                return std::nullopt;
            continue;
        }
        Term& term = ban.emplace_back(Term{static_cast<std::size_t>(axis - family.matrix.begin())});
        for (std::uint32_t value = 0; value < axis->values.size(); ++value) {
            if (std::ranges::contains(excluded.values, axis->values[value])) term.values.push_back(value);
        }
        if (term.values.empty()) return std::nullopt;
    }
    return ban;
}

/// The list's entries as picks of the family's own axes.
std::vector<Picks> starts_of(const Family& family) {
    std::vector<Picks> starts(family.listed ? family.listed->entries.size() : 1,
                              Picks(family.matrix.size(), any_value));
    for (const std::string& name : family.listed_axes) {
        const auto own = static_cast<std::size_t>(axis_named(family.matrix, name) - family.matrix.begin());
        const auto column =
            static_cast<std::size_t>(axis_named(family.listed->axes, name) - family.listed->axes.begin());
        for (std::size_t entry = 0; entry < starts.size(); ++entry)
            starts[entry][own] = family.listed->entries[entry][column];
    }
    return starts;
}

}  // namespace

void Family::apply(const Settings& layer) {
    std::vector<ResourceLimit> limits = options.limits;
    for_each_field<CompileOptions>([&](const auto& row) {
        if (layer.given.contains(row.name)) options.*row.member = layer.options.*row.member;
    });
    move_to_end(limits, layer.options.limits);
    options.limits = std::move(limits);
    if (layer.name) name_template = *layer.name;
    move_to_end(exclusions, layer.exclusions);

    const auto replace = [&](const std::string& name, const std::optional<std::string>& fixed_value) {
        std::erase_if(matrix, [&](const Axis& old) { return old.name == name; });
        listed_axes.erase(name);
        options.define(name, fixed_value);
    };
    const auto add_axis = [&](const Axis& axis) {
        replace(axis.name, std::nullopt);
        matrix.push_back(axis);
    };
    for (const Axis& define : layer.defines) replace(define.name, define.values.front());
    std::for_each(layer.matrix.begin(), layer.matrix.end(), add_axis);
    if (layer.listed) {
        for (const std::string& name : std::exchange(listed_axes, {})) replace(name, std::nullopt);
        listed = layer.listed;
        std::for_each(listed->axes.begin(), listed->axes.end(), add_axis);
        for (const Axis& axis : listed->axes) listed_axes.insert(axis.name);
    }
    std::sort(matrix.begin(), matrix.end(), [](const Axis& a, const Axis& b) { return a.name < b.name; });
}

void Family::apply_command_line(Settings layer) {
    move_to_end(layer.give(&CompileOptions::include_dirs), options.include_dirs);
    std::vector<std::string>& pre_include = layer.give(&CompileOptions::pre_include);
    pre_include.insert(pre_include.begin(), options.pre_include.begin(), options.pre_include.end());
    for (Axis& define : std::exchange(layer.defines, {})) {
        const auto axis = axis_named(matrix, define.name);
        if (listed_axes.contains(define.name)) {
            std::erase(layer.exclusions.emplace_back(Exclusion{*axis})[0].values, define.values.front());
        } else {
            (axis == matrix.end() ? layer.defines : layer.matrix).push_back(std::move(define));
        }
    }
    apply(layer);
}

Result<void> Family::select_permutations() {
    std::vector<Ban> bans;
    for (const Exclusion& exclusion : exclusions) {
        if (auto ban = ban_for(exclusion, *this)) bans.push_back(std::move(*ban));
    }
    if (bans.empty() && !listed) return {};
    auto found = search_permutations(matrix, bans, starts_of(*this));
    if (!found) return found.error();
    permutations = std::move(*found);
    return {};
}

std::size_t Family::permutation_count() const {
    if (permutations) return permutations->size();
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
    for (std::size_t axis = 0; axis < matrix.size(); ++axis) {
        const auto& [name, values] = matrix[axis];
        period /= values.size();
        const auto& value =
            values[permutations ? (*permutations)[permutation][axis] : permutation / period % values.size()];
        if (value) defines.push_back({name, *value});
    }
    return defines;
}

}  // namespace shaderc_cook
