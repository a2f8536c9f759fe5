#include "runtime/layout_rules.hpp"

#include "runtime/bindings.hpp"
#include "runtime/diagnostics.hpp"

namespace shaderc_cook {
namespace {

bool is_dynamic(DescriptorType type) {
    return type == DescriptorType::uniform_buffer_dynamic || type == DescriptorType::storage_buffer_dynamic;
}

/// Empty if the binding is sound by itself.
std::string own_problem_of(const Binding& binding) {
    const bool is_mutable = binding.type == DescriptorType::mutable_type;
    if (is_mutable == binding.mutable_types.empty())
        return "a binding lists \"mutable\" types if, and only if, it is mutable";
    for (const DescriptorType type : binding.mutable_types) {
        if (is_dynamic(type) || type == DescriptorType::mutable_type) return concat("it cannot hold a ", type);
    }
    if (const std::size_t samplers = binding.immutable_samplers.size(); samplers != 0) {
        if (binding.type != DescriptorType::sampler && binding.type != DescriptorType::combined_image_sampler)
            return "only a sampler or a combined image sampler can have immutable samplers";
        if (samplers != 1 && binding.count != 0 && samplers != binding.count)
            return concat("it has ", samplers, " immutable samplers and a count of ", binding.count,
                          "; give one, or one for each");
    }
    if (binding.type != DescriptorType::input_attachment) return {};
    if (std::ranges::contains(binding.flags, BindingFlag::update_after_bind))
        return "an input attachment cannot be update_after_bind";
    const auto is_other = [](Stage stage) { return stage != Stage::fragment; };
    return std::ranges::any_of(binding.stages, is_other) ? "an input attachment is for the fragment stage alone" : "";
}

/// Empty if the binding may stand in a set that has these flags.
std::string_view problem_with_flags(const Binding& binding, const std::vector<SetFlag>& flags) {
    if (is_dynamic(binding.type) && std::ranges::contains(flags, SetFlag::descriptor_buffer))
        return "a descriptor_buffer set has no dynamic buffers";
    if (std::ranges::contains(flags, SetFlag::embedded_immutable_samplers) &&
        (binding.type != DescriptorType::sampler || binding.count != 1 || binding.immutable_samplers.empty()))
        return "an embedded_immutable_samplers set holds only single immutable samplers";
    if (!std::ranges::contains(flags, SetFlag::push_descriptor)) return {};
    if (is_dynamic(binding.type) || binding.type == DescriptorType::mutable_type)
        return "a push_descriptor set has no dynamic buffers or mutable descriptors";
    const auto is_forbidden = [](BindingFlag flag) { return flag != BindingFlag::partially_bound; };
    if (std::ranges::any_of(binding.flags, is_forbidden))
        return "in a push_descriptor set, the only flag that a binding can have is partially_bound";
    return {};
}

bool updates_after_bind(const SetLayout& set) {
    return std::ranges::any_of(set.bindings, [](const Binding& binding) {
        return std::ranges::contains(binding.flags, BindingFlag::update_after_bind);
    });
}

/// How the engine's binding falls short; empty if it does not.
std::string shortfall_of(const Binding* offered, const Binding& needed, const std::vector<const Resource*>& resources) {
    if (offered == nullptr) return "has no such binding";
    const bool is_declared_mutable = needed.type == DescriptorType::mutable_type;
    for (const DescriptorType type : is_declared_mutable ? needed.mutable_types : std::vector{needed.type}) {
        if (!serves(*offered, type))
            return concat("has a ", offered->type, offered->mutable_types.empty() ? "" : concat(" without ", type),
                          " there");
    }
    std::uint32_t count = std::max(needed.count, 1U);
    for (const Resource* resource : resources) count = std::max(count, resource->array_count);
    if (offered->count < count) return concat("has a count of ", offered->count, ", and ", count, " are needed");
    for (const Stage stage : needed.stages) {
        if (!std::ranges::contains(offered->stages, stage)) return concat("does not give it to the ", stage, " stage");
    }
    for (const BindingFlag flag : needed.flags) {
        if (!std::ranges::contains(offered->flags, flag)) return concat("lacks its flag ", flag);
    }
    return offered->immutable_samplers.empty() && !needed.immutable_samplers.empty() ? "lacks its immutable samplers"
                                                                                     : "";
}

}  // namespace

Diagnostic binding_error(std::uint32_t set, const Binding& binding, std::string_view problem) {
    return fault("set ", set, " binding ", binding.binding, " (", binding.type, "): ", problem);
}

std::vector<SetFlag> effective_flags(const SetLayout& set) {
    std::vector<SetFlag> flags = set.flags;
    if (updates_after_bind(set)) add_unique(flags, SetFlag::update_after_bind_pool);
    return flags;
}

Result<void> check_set(const SetLayout& set) {
    const bool has_late_updates = updates_after_bind(set);
    for (const Binding& binding : set.bindings) {
        if (std::ranges::contains(binding.flags, BindingFlag::variable_descriptor_count) &&
            &binding != &set.bindings.back())
            return binding_error(set.set, binding,
                                 "variable_descriptor_count is allowed only on a set's highest binding");
        if (is_dynamic(binding.type) &&
            (has_late_updates || std::ranges::contains(binding.flags, BindingFlag::variable_descriptor_count)))
            return binding_error(set.set, binding,
                                 "a dynamic buffer cannot have a variable count or be in an update_after_bind set");
        if (const std::string problem = own_problem_of(binding); !problem.empty())
            return binding_error(set.set, binding, problem);
        if (const std::string_view problem = problem_with_flags(binding, set.flags); !problem.empty())
            return binding_error(set.set, binding, problem);
    }
    constexpr std::array<std::pair<SetFlag, SetFlag>, 4> rivals{
        {{SetFlag::push_descriptor, SetFlag::host_only_pool},
         {SetFlag::update_after_bind_pool, SetFlag::host_only_pool},
         {SetFlag::descriptor_buffer, SetFlag::update_after_bind_pool},
         {SetFlag::descriptor_buffer, SetFlag::host_only_pool}}};
    const std::vector<SetFlag> flags = effective_flags(set);
    for (const auto& [one, other] : rivals) {
        if (std::ranges::contains(flags, one) && std::ranges::contains(flags, other))
            return fault("set ", set.set, " cannot be both ", one, " and ", other);
    }
    if (std::ranges::contains(flags, SetFlag::embedded_immutable_samplers) &&
        !std::ranges::contains(flags, SetFlag::descriptor_buffer))
        return fault("set ", set.set, ": embedded_immutable_samplers needs descriptor_buffer");
    return {};
}

Result<void> check_sets_together(const PipelineLayout& layout) {
    const auto sets_with = [&](SetFlag flag) {
        std::vector<std::size_t> numbers;
        for (std::size_t number = 0; number < layout.sets.size(); ++number) {
            if (std::ranges::contains(layout.sets[number].flags, flag)) numbers.push_back(number);
        }
        return numbers;
    };
    if (const auto pushed = sets_with(SetFlag::push_descriptor); pushed.size() > 1)
        return fault("sets ", join(pushed, " and "), " are push_descriptor sets, and a pipeline can have only one");
    if (const auto on_host = sets_with(SetFlag::host_only_pool); !on_host.empty())
        return fault("set ", on_host[0], " is host_only_pool, and no pipeline can have such a set");
    return {};
}

bool uses_descriptor_buffers(const PipelineLayout& layout) {
    return std::ranges::any_of(
        layout.sets, [](const SetLayout& set) { return std::ranges::contains(set.flags, SetFlag::descriptor_buffer); });
}

Result<void> check_descriptor_buffers(const PipelineLayout& layout) {
    for (const SetLayout& set :
         uses_descriptor_buffers(layout) ? std::span(layout.sets) : std::span<const SetLayout>{}) {
        if (!std::ranges::contains(set.flags, SetFlag::descriptor_buffer) && set.external.empty() &&
            !set.bindings.empty())
            return fault("set ", set.set, " needs the flag descriptor_buffer, since another set has it");
    }
    return {};
}

Result<Program> with_checked_layout(Program program) {
    program = rehashed(std::move(program));
    for (const SetLayout& set : program.layout.sets) {
        if (auto checked = check_set(set); !checked) return checked.error();
    }
    if (auto checked = check_sets_together(program.layout); !checked) return checked.error();
    return program;
}

Result<void> check_serves(const SetLayout& offered, const SetLayout& needed, const Program* program) {
    const std::string owner =
        concat("the engine's layout", offered.external.empty() ? "" : concat(" '", offered.external, '\''));
    for (const Binding& binding : needed.bindings) {
        const auto resources =
            program == nullptr ? std::vector<const Resource*>{} : resources_on(*program, needed.set, binding.binding);
        const std::string shortfall = shortfall_of(binding_at(offered, binding.binding), binding, resources);
        if (shortfall.empty()) continue;
        return binding_error(needed.set, binding,
                             concat(resources.empty() ? "the shaders declare it"
                                                      : concat("the shaders declare '", resources[0]->name, '\''),
                                    ", but ", owner, ' ', shortfall));
    }
    for (const SetFlag flag : needed.flags) {
        if (!std::ranges::contains(effective_flags(offered), flag))
            return fault("set ", needed.set, ": ", owner, " lacks the flag ", flag);
    }
    return {};
}

}  // namespace shaderc_cook
