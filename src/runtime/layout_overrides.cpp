#include "runtime/bindings.hpp"
#include "runtime/diagnostics.hpp"
#include "runtime/layout_rules.hpp"
#include "shaderc_cook/link.hpp"

namespace shaderc_cook {
namespace {

Result<void> apply_override(const BindingOverride& change, const std::vector<const Resource*>& resources,
                            Binding& binding) {
    const std::uint32_t set = resources.front()->set;
    if (change.dynamic) {
        if (binding.type == DescriptorType::uniform_buffer) binding.type = DescriptorType::uniform_buffer_dynamic;
        if (binding.type == DescriptorType::storage_buffer) binding.type = DescriptorType::storage_buffer_dynamic;
        if (binding.type != DescriptorType::uniform_buffer_dynamic &&
            binding.type != DescriptorType::storage_buffer_dynamic)
            return binding_error(set, binding, "only uniform and storage buffers can be dynamic");
    }
    if (!change.mutable_types.empty()) {
        if (change.dynamic) return binding_error(set, binding, "a dynamic buffer cannot be mutable");
        binding.type = DescriptorType::mutable_type;
        binding.mutable_types.clear();
        add_all(binding.mutable_types, change.mutable_types);
    }
    for (const Resource* resource : resources) {
        if (!serves(binding, resource->type))
            return binding_error(set, binding,
                                 concat("its types leave out ", resource->type, ", which '", resource->name, "' is"));
        const std::uint32_t needed = std::max(resource->array_count, 1U);
        if (change.count && *change.count < needed) {
            return binding_error(
                set, binding,
                concat("count ", *change.count, " is less than the ", needed, " that '", resource->name, "' needs"));
        }
    }
    binding.count = change.count.value_or(binding.count);
    add_all(binding.flags, change.flags);
    add_all(binding.stages, change.stages);
    if (!change.immutable_samplers.empty()) binding.immutable_samplers = change.immutable_samplers;
    return {};
}

}  // namespace

bool applies_to(const BindingOverride& change, const Program& program) {
    return std::ranges::any_of(program.resources,
                               [&](const InStages<Resource>& entry) { return selects(change, entry.value); });
}

Result<Program> with_overrides(Program program, std::span<const BindingOverride> overrides) {
    for (const BindingOverride& change : overrides) {
        if (!applies_to(change, program)) {
            return Diagnostic{.message = change.name.empty()
                                             ? concat("the program has no set ", change.set.value_or(0), " binding ",
                                                      change.binding.value_or(0))
                                             : concat("the program has no resource '", change.name, '\'')};
        }
        for (SetLayout& set : program.layout.sets) {
            for (Binding& binding : set.bindings) {
                const auto resources = resources_on(program, set.set, binding.binding);
                const auto is_selected = [&](const Resource* resource) { return selects(change, *resource); };
                if (std::ranges::none_of(resources, is_selected)) continue;
                if (auto done = apply_override(change, resources, binding); !done) return done.error();
            }
        }
    }
    return with_checked_layout(std::move(program));
}

Result<Program> with_set(Program program, const SetOverride& change) {
    if (change.set >= max_descriptor_sets)
        return fault("set ", change.set, " is past the limit of ", max_descriptor_sets - 1);
    SetLayout& set = set_at(program.layout, change.set);
    add_all(set.flags, change.flags);
    if (!change.external.empty()) set.external = change.external;
    if (change.bindings) {
        SetLayout described{set.set, 0, *change.bindings, set.flags, set.external};
        if (auto checked = check_serves(described, set, &program); !checked) return checked.error();
        set = std::move(described);
    }
    return with_checked_layout(std::move(program));
}

}  // namespace shaderc_cook
