#include "runtime/bindings.hpp"
#include "runtime/diagnostics.hpp"
#include "runtime/layout_rules.hpp"

namespace shaderc_cook {

Result<void> SharedSet::add(const Program& program, std::uint32_t set, const std::string& label) {
    if (set >= program.layout.sets.size()) return {};
    const SetLayout& own = program.layout.sets[set];
    if (layout_.external.empty()) layout_.external = own.external;
    if (!own.external.empty() && own.external != layout_.external)
        return Diagnostic{label, 0,
                          concat("shared set ", set, " is both '", layout_.external, "' and '", own.external, '\'')};
    add_all(layout_.flags, own.flags);
    for (const Binding& binding : own.bindings) {
        const auto described = [&] {
            const auto resources = resources_on(program, set, binding.binding);
            return concat('\'', resources.empty() ? "" : resources.front()->name, "' (", binding.type,
                          binding.immutable_samplers.empty() ? "" : " with ", join(binding.immutable_samplers, ", "),
                          ')');
        };
        const Binding* known = binding_at(layout_, binding.binding);
        if (known == nullptr) {
            layout_.bindings.push_back(binding);
            origins_.push_back(concat(described(), " in ", label));
            continue;
        }
        const auto position = static_cast<std::size_t>(known - layout_.bindings.data());
        if (!widen(layout_.bindings[position], binding))
            return Diagnostic{label, 0,
                              concat("shared set ", set, " binding ", binding.binding, ": ", described(),
                                     " conflicts with ", origins_[position])};
    }
    return {};
}

Result<Program> SharedSet::apply(Program program, std::uint32_t set) const {
    if (set >= max_descriptor_sets) return fault("set ", set, " is past the limit of ", max_descriptor_sets - 1);
    (set_at(program.layout, set) = layout_).set = set;
    return with_checked_layout(std::move(program));
}

MaybeError SharedSets::add(const Program& program, std::span<const std::uint32_t> sets, const std::string& label) {
    widen(push_constants_, program.layout.push_constant_ranges);
    for (const std::uint32_t set : sets) {
        if (const auto added = sets_[set].add(program, set, label); !added) return added.error();
    }
    return std::nullopt;
}

Result<Program> SharedSets::apply(Program program, std::span<const std::uint32_t> sets) const {
    if (push_constants_) program.layout.push_constant_ranges = {*push_constants_};
    Result<Program> result = rehashed(std::move(program));
    for (const std::uint32_t set : sets) {
        const auto shared = sets_.find(set);
        if (result) result = (shared == sets_.end() ? SharedSet{} : shared->second).apply(std::move(*result), set);
    }
    return result;
}

}  // namespace shaderc_cook
