#include "shaderc_cook/link.hpp"

#include <map>

#include "runtime/bindings.hpp"
#include "runtime/block_comparison.hpp"
#include "runtime/diagnostics.hpp"
#include "runtime/link_checks.hpp"
#include "runtime/members.hpp"
#include "runtime/text.hpp"
#include "shaderc_cook/stable_hash.hpp"

namespace shaderc_cook {
namespace {

/// Whether two checked declarations are one entry of the program, rather than aliases.
bool is_same_resource(const Resource& a, const Resource& b) {
    const auto identity = [](const Resource& r) {
        return std::tie(r.set, r.binding, r.name, r.type, r.image, r.input_attachment_index);
    };
    // A fixed length stays on record beside a runtime-sized one: it is the least capacity that will do.
    if (identity(a) != identity(b) || (a.array_count == 0) != (b.array_count == 0)) return false;
    if (!a.buffer || !b.buffer) return true;
    if (a.buffer->name.empty()) return a.buffer == b.buffer;
    return a.buffer->name == b.buffer->name && !compare_blocks(a.name, *a.buffer, b.name, *b.buffer);
}

/// Adds the members that `merged` lacks, at any depth, and allows each what either side may do to it.
void merge_members(std::vector<Member>& merged, const std::vector<Member>& others) {
    for (const Member& other : others) {
        const auto own = std::partition_point(merged.begin(), merged.end(),
                                              [&](const Member& m) { return m.offset < other.offset; });
        if (own == merged.end() || own->offset != other.offset) {
            merged.insert(own, other);
            continue;
        }
        own->access = own->access | other.access;
        if (own->members.empty()) continue;
        merge_members(own->members, other.members);
        if (own->array.dims.empty()) own->size = end_of(own->members);
    }
}

/// The blocks agree wherever both have a member.
void merge_blocks(Resource& merged, const Resource& other) {
    // A member records its access only where that is less than its resource's.
    const auto with_own_access = [](const Resource& resource) {
        std::vector<Member> members = resource.buffer->members;
        for (Member& member : members) {
            if (member.access == Access::read_write) member.access = resource.access;
        }
        return members;
    };
    std::vector<Member> members = with_own_access(merged);
    merge_members(members, with_own_access(other));
    merged.access = merged.access | other.access;
    for (Member& member : members) {
        if (member.access == merged.access) member.access = Access::read_write;
    }
    merged.buffer->size = end_of(members);
    merged.buffer->members = std::move(members);
}

void add_resource(Program& program, const Resource& resource, Stage stage, bool is_mutable) {
    Binding own{resource.binding, resource.type, resource.array_count, {stage}};
    if (is_mutable) own.mutable_types = {std::exchange(own.type, DescriptorType::mutable_type)};
    auto& bindings = set_at(program.layout, resource.set).bindings;
    const auto binding = std::ranges::find_if(bindings, [&](const Binding& b) { return b.binding == own.binding; });
    if (binding == bindings.end()) {
        bindings.push_back(own);
    } else {
        widen(*binding, own);
    }

    const auto entry = std::ranges::find_if(program.resources,
                                            [&](const auto& known) { return is_same_resource(known.value, resource); });
    if (entry == program.resources.end()) return program.resources.push_back({resource, {stage}});
    add_unique(entry->stages, stage);
    Resource& merged = entry->value;
    if (merged.buffer && resource.buffer) merge_blocks(merged, resource);
    merged.access = merged.access | resource.access;
    if (resource.array_count > merged.array_count) {
        merged.array_count = resource.array_count;
        merged.array = resource.array;
    }
}

template <class T>
void add_declarations(std::vector<InStages<T>>& merged, const std::vector<T>& declarations, Stage stage) {
    for (const T& declaration : declarations) {
        const auto entry =
            std::ranges::find_if(merged, [&](const InStages<T>& known) { return known.value == declaration; });
        if (entry == merged.end()) {
            merged.push_back({declaration, {stage}});
        } else {
            add_unique(entry->stages, stage);
        }
    }
}

/// One range for each kind of stage, since Vulkan allows no stage in two; equal ranges share an entry.
std::vector<PushConstantRange> push_ranges_of(std::span<const LinkInput> stages) {
    std::map<Stage, PushConstantRange> by_stage;
    for (const LinkInput& stage : stages) {
        if (const auto range = push_range_of(*stage.reflection)) {
            widen(by_stage.try_emplace(stage.reflection->stage, *range).first->second, *range);
        }
    }
    std::vector<PushConstantRange> ranges;
    for (const auto& entry : by_stage) {
        const PushConstantRange& range = entry.second;
        const auto same =
            std::ranges::find_if(ranges, [&](const auto& known) { return order_key(known) == order_key(range); });
        if (same == ranges.end()) {
            ranges.push_back(range);
        } else {
            widen(*same, range);
        }
    }
    return ranges;
}

std::vector<LinkInput> in_pipeline_order(std::span<const LinkInput> stages) {
    std::vector<LinkInput> sorted(stages.begin(), stages.end());
    std::stable_sort(sorted.begin(), sorted.end(), [](const LinkInput& a, const LinkInput& b) {
        const auto position = [](const LinkInput& input) {
            return std::pair(input.reflection->stage == Stage::fragment,
                             std::min(input.reflection->stage, Stage::raygen));
        };
        return position(a) < position(b);
    });
    return sorted;
}

BindingPlaces mutable_bindings(std::span<const LinkInput> stages, std::span<const BindingOverride> overrides) {
    BindingPlaces places;
    for (const BindingOverride& change : overrides) {
        if (change.mutable_types.empty()) continue;
        for (const LinkInput& stage : stages) {
            for (const Resource& resource : stage.reflection->resources) {
                if (selects(change, resource)) places.emplace(resource.set, resource.binding);
            }
        }
    }
    return places;
}

std::vector<Diagnostic> check(std::span<const LinkInput> sorted, LinkOptions options, const BindingPlaces& mutables) {
    std::vector<Diagnostic> found;
    for (const LinkInput& input : sorted) {
        if (const auto checked = check_json_name(input.file); !checked)
            found.push_back({input.label, 0, checked.error().message});
    }
    check_stage_set(sorted, found);
    if (!found.empty()) return found;
    check_stage_interfaces(sorted, options, found);
    check_linkage(sorted, found);
    check_declarations(sorted, mutables, found);
    return found;
}

Program merge(std::span<const LinkInput> sorted, const BindingPlaces& mutables) {
    Program program;
    for (const LinkInput& input : sorted) {
        const Reflection& stage = *input.reflection;
        program.modules.push_back({stage.stage, stage.entry_point, stable_hash(stage), input.file});
        for (const Resource& resource : stage.resources)
            add_resource(program, resource, stage.stage, mutables.contains({resource.set, resource.binding}));
        add_declarations(program.push_constants, stage.push_constants, stage.stage);
        add_declarations(program.spec_constants, stage.spec_constants, stage.stage);
        if (stage.stage == Stage::vertex) program.vertex_inputs = stage.inputs;
        if (stage.stage == Stage::fragment) program.fragment_outputs = stage.outputs;
    }
    program.layout.push_constant_ranges = push_ranges_of(sorted);
    return rehashed(std::move(program));
}

}  // namespace

LinkReport link_with_warnings(std::span<const LinkInput> stages, LinkOptions options) {
    const std::vector<LinkInput> sorted = in_pipeline_order(stages);
    const BindingPlaces mutables = mutable_bindings(sorted, options.overrides);
    LinkReport report{.diagnostics = check(sorted, options, mutables)};
    if (!has_error(report.diagnostics)) report.program = merge(sorted, mutables);
    return report;
}

Result<Program, std::vector<Diagnostic>> link(std::span<const LinkInput> stages, LinkOptions options) {
    LinkReport report = link_with_warnings(stages, options);
    if (report.program) return std::move(*report.program);
    std::erase_if(report.diagnostics, [](const Diagnostic& d) { return d.severity != Severity::error; });
    return std::move(report.diagnostics);
}

}  // namespace shaderc_cook
