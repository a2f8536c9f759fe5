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
        const auto resources = resources_on(program, set, binding.binding);
        const auto described = [&] {
            return concat('\'', resources.empty() ? "" : resources.front()->name, "' (", binding.type,
                          binding.immutable_samplers.empty() ? "" : " with ", join(binding.immutable_samplers, ", "),
                          ')');
        };
        if (binding_at(layout_, binding.binding) == nullptr) {
            layout_.bindings.push_back(binding);
            notes_.push_back({concat(described(), " in ", label)});
        }
        const auto position = static_cast<std::size_t>(binding_at(layout_, binding.binding) - layout_.bindings.data());
        Binding& shared = layout_.bindings[position];
        BindingNotes& notes = notes_[position];
        if (!widen(shared, binding))
            return Diagnostic{label, 0,
                              concat("shared set ", set, " binding ", binding.binding, ": ", described(),
                                     " conflicts with ", notes.origin)};
        const auto is_unsized = [](const Resource* resource) { return resource->array_count == 0; };
        notes.largest = std::max(notes.largest, binding.count);
        notes.has_capacity |= binding.count != 0 && std::ranges::any_of(resources, is_unsized);
        if (notes.has_capacity) shared.count = notes.largest;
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
