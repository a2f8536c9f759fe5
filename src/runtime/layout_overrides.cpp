#include "runtime/bindings.hpp"
#include "runtime/strings.hpp"
#include "shaderc_cook/link.hpp"

namespace shaderc_cook {
namespace {

bool selects(const BindingOverride& change, const Resource& resource) {
    if (change.name.empty() && !change.binding) return false;
    const bool named = change.name.empty() || resource.name == change.name ||
                       (resource.buffer && resource.buffer->name == change.name);
    return named && change.set.value_or(change.name.empty() ? 0 : resource.set) == resource.set &&
           change.binding.value_or(resource.binding) == resource.binding;
}

bool has_flag(const Binding& binding, BindingFlag flag) {
    return std::find(binding.flags.begin(), binding.flags.end(), flag) != binding.flags.end();
}

bool is_dynamic(const Binding& binding) {
    return binding.type == DescriptorType::uniform_buffer_dynamic ||
           binding.type == DescriptorType::storage_buffer_dynamic;
}

Diagnostic binding_error(std::uint32_t set, const Binding& binding, std::string_view problem) {
    return {.message = concat("set ", set, " binding ", binding.binding, " (", binding.type, "): ", problem)};
}

/// Vulkan's rules for binding flags. The bindings are sorted.
Result<void> check_flags(const SetLayout& set) {
    const bool updates_after_bind = std::any_of(set.bindings.begin(), set.bindings.end(), [](const Binding& binding) {
        return has_flag(binding, BindingFlag::update_after_bind);
    });
    for (const Binding& binding : set.bindings) {
        const bool variable = has_flag(binding, BindingFlag::variable_descriptor_count);
        if (variable && &binding != &set.bindings.back()) {
            return binding_error(set.set, binding,
                                 "variable_descriptor_count is allowed only on a set's highest binding");
        }
        if (is_dynamic(binding) && (variable || updates_after_bind)) {
            return binding_error(set.set, binding,
                                 "a dynamic buffer cannot have a variable count or be in an update_after_bind set");
        }
        if (binding.type == DescriptorType::input_attachment && has_flag(binding, BindingFlag::update_after_bind)) {
            return binding_error(set.set, binding, "an input attachment cannot be update_after_bind");
        }
    }
    return {};
}

Result<Program> checked(Program program) {
    program = rehashed(std::move(program));
    for (const SetLayout& set : program.layout.sets) {
        if (auto checked = check_flags(set); !checked) return checked.error();
    }
    return program;
}

/// The resources that the program declares on one binding.
std::vector<const Resource*> resources_on(const Program& program, std::uint32_t set, std::uint32_t binding) {
    std::vector<const Resource*> found;
    for (const auto& [resource, stages] : program.resources) {
        if (resource.set == set && resource.binding == binding) found.push_back(&resource);
    }
    return found;
}

Result<void> apply_override(const BindingOverride& change, const std::vector<const Resource*>& resources,
                            Binding& binding) {
    const std::uint32_t set = resources.front()->set;
    if (change.dynamic) {
        if (binding.type == DescriptorType::uniform_buffer) binding.type = DescriptorType::uniform_buffer_dynamic;
        if (binding.type == DescriptorType::storage_buffer) binding.type = DescriptorType::storage_buffer_dynamic;
        if (!is_dynamic(binding)) return binding_error(set, binding, "only uniform and storage buffers can be dynamic");
    }
    for (const Resource* resource : resources) {
        const std::uint32_t needed = std::max(resource->array_count, 1U);
        if (change.count && *change.count < needed) {
            return binding_error(
                set, binding,
                concat("count ", *change.count, " is less than the ", needed, " that '", resource->name, "' needs"));
        }
    }
    binding.count = change.count.value_or(binding.count);
    for (const BindingFlag flag : change.flags) add_unique(binding.flags, flag);
    return {};
}

}  // namespace

bool applies_to(const BindingOverride& change, const Program& program) {
    return std::any_of(program.resources.begin(), program.resources.end(),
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
                if (std::none_of(resources.begin(), resources.end(), is_selected)) continue;
                if (auto done = apply_override(change, resources, binding); !done) return done.error();
            }
        }
    }
    return checked(std::move(program));
}

MaybeError SharedSets::add(const Program& program, std::span<const std::uint32_t> sets, const std::string& label) {
    for (const PushConstantRange& range : program.layout.push_constant_ranges) {
        if (!push_constants_) push_constants_ = range;
        widen(*push_constants_, range);
    }
    for (const std::uint32_t set : sets) {
        if (set >= program.layout.sets.size()) continue;
        for (const Binding& binding : program.layout.sets[set].bindings) {
            const auto resources = resources_on(program, set, binding.binding);
            const std::string name = resources.empty() ? "" : resources.front()->name;
            const auto known = std::find_if(bindings_.begin(), bindings_.end(), [&](const SharedBinding& shared) {
                return shared.set == set && shared.binding.binding == binding.binding;
            });
            if (known == bindings_.end()) {
                bindings_.push_back({set, binding, concat('\'', name, "' (", binding.type, ") in ", label)});
            } else if (!widen(known->binding, binding)) {
                return Diagnostic{label, 0,
                                  concat("shared set ", set, " binding ", binding.binding, ": '", name, "' (",
                                         binding.type, ") conflicts with ", known->origin)};
            }
        }
    }
    return std::nullopt;
}

Result<Program> SharedSets::apply(Program program, std::span<const std::uint32_t> sets) const {
    for (const std::uint32_t set : sets) {
        if (set >= max_descriptor_sets) {
            return Diagnostic{.message = concat("set ", set, " is past the limit of ", max_descriptor_sets - 1)};
        }
        std::vector<Binding>& bindings = set_at(program.layout, set).bindings;
        bindings.clear();
        for (const SharedBinding& shared : bindings_) {
            if (shared.set == set) bindings.push_back(shared.binding);
        }
    }
    if (push_constants_) program.layout.push_constant_ranges = {*push_constants_};
    return checked(std::move(program));
}

}  // namespace shaderc_cook
