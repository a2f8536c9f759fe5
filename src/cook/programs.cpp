#include "cook/programs.hpp"

#include "plan/partition.hpp"
#include "platform/paths.hpp"
#include "runtime/bindings.hpp"
#include "runtime/diagnostics.hpp"
#include "runtime/layout_rules.hpp"

namespace shaderc_cook {
namespace {

auto binding_changes_for(const NamedProgram& named, const Manifest& manifest) {
    return std::array{&manifest.bindings, &manifest.programs[named.declaration].bindings};
}

/// The layout with only each set's hash, since there is one of these for every permutation.
PipelineLayout outline_of(const PipelineLayout& layout) {
    PipelineLayout outline{.push_constant_ranges = layout.push_constant_ranges};
    for (const SetLayout& set : layout.sets) outline.sets.push_back({set.set, set.hash});
    return outline;
}

/// Of a program's sets below `end`, once the shared ones are in place.
std::vector<std::uint64_t> hashes_below(std::uint32_t end, const PipelineLayout& own,
                                        const std::vector<SetShare>& shares,
                                        const std::vector<std::uint64_t>& shared_hashes) {
    std::vector<std::uint64_t> hashes(end, stable_hash(SetLayout{}));
    for (const SetLayout& set : own.sets) {
        if (set.set < end) hashes[set.set] = set.hash;
    }
    for (const SetShare& share : shares) {
        if (share.set < end) hashes[share.set] = shared_hashes[share.layout];
    }
    return hashes;
}

}  // namespace

LinkReport link_under_policy(std::span<const LinkInput> stages, LinkOptions options, Warnings policy) {
    LinkReport report = link_with_warnings(stages, options);
    report.diagnostics = under_policy(std::move(report.diagnostics), policy);
    if (has_error(report.diagnostics)) report.program.reset();
    return report;
}

std::vector<Diagnostic> capacity_warnings(const Program& program, const std::string& file, Warnings policy) {
    std::vector<Diagnostic> warnings;
    if (policy == Warnings::ignore) return warnings;
    for (const auto& [resource, stages] : program.resources) {
        const SetLayout& set = program.layout.sets.at(resource.set);
        if (!set.external.empty()) continue;
        for (const Binding& binding : set.bindings) {
            if (binding.binding != resource.binding || binding.count != 0 || resource.array_count != 0) continue;
            warnings.push_back(
                {file, 0,
                 concat('\'', resource.name,
                        "' is a runtime-sized array, so its binding has count 0: give it a \"count\" under "
                        "\"bindings\" in a manifest, or with_overrides() in the engine"),
                 Severity::warning});
        }
    }
    return warnings;
}

ProgramLinker::ProgramLinker(const Plan& plan, SidecarOfJob sidecar_of)
    : plan_(plan),
      sidecar_of_(std::move(sidecar_of)),
      shared_sets_(plan.manifest.shared_sets.size()),
      is_circle_broken_(plan.named_programs.size()),
      survey_(survey()) {}

/// The strictest that any of its stages has.
Warnings ProgramLinker::policy_for(const PlannedProgram& planned) const {
    Warnings strictest = Warnings::ignore;
    for (const std::size_t job : planned.jobs) {
        const Warnings policy = plan_.jobs[job].family->options.warnings;
        if (strictest != Warnings::error && policy != Warnings::ignore) strictest = policy;
    }
    return strictest;
}

LinkReport ProgramLinker::link_stages(const PlannedProgram& planned) const {
    std::vector<BindingOverride> mutables;
    for (const auto* changes : binding_changes_for(plan_.named_programs[planned.named], plan_.manifest)) {
        for (const auto& [change, place] : *changes) {
            if (!change.mutable_types.empty()) mutables.push_back(change);
        }
    }
    std::vector<LinkInput> inputs;
    LinkOptions options{.overrides = mutables};
    for (const std::size_t index : planned.jobs) {
        const auto sidecar = sidecar_of_(index);
        if (!sidecar) return {.diagnostics = {sidecar.error()}};
        if (*sidecar == nullptr) return {};
        const Job& job = plan_.jobs[index];
        inputs.push_back({&(*sidecar)->reflection, relative_path(job.output, folder_of(planned.permutation.file)),
                          plan_.sources[job.source].path, &(*sidecar)->usage});
        options.wider_outputs |= needs_vulkan_1_3(job.family->options.target_env, spirv_version_in((*sidecar)->usage));
    }
    return link_under_policy(inputs, options, policy_for(planned));
}

/// The top's entries first, then the program's own, then those of its shared sets.
Result<Program> ProgramLinker::with_sets(Program program, const NamedProgram& named, Used& used) const {
    const Manifest& manifest = plan_.manifest;
    std::vector<Placed<SetOverride>> changes;
    for (const Placed<SetOverride>& entry : manifest.sets) {
        const SetOverride& change = entry.value;
        const std::vector<SetLayout>& sets = program.layout.sets;
        if (change.external.empty() && !change.bindings &&
            (change.set >= sets.size() || sets[change.set].bindings.empty()))
            continue;
        used.insert(&entry);
        changes.push_back(entry);
    }
    move_to_end(changes, manifest.programs[named.declaration].sets);
    for (const SetShare& share : named.shares) {
        const SharedSetEntry& entry = manifest.shared_sets[share.entry];
        if (entry.layout.flags.empty() && entry.layout.external.empty() && !entry.layout.bindings) continue;
        changes.emplace_back(Placed<SetOverride>{entry.layout, entry.place}).value.set = share.set;
    }
    for (const auto& [change, place] : changes) {
        auto changed = with_set(std::move(program), change);
        if (!changed) return manifest.error_at(place, changed.error().message);
        program = std::move(*changed);
    }
    return program;
}

Result<Program> ProgramLinker::with_own_changes(Program program, const NamedProgram& named, Used& used) const {
    const Manifest& manifest = plan_.manifest;
    for (const auto* changes : binding_changes_for(named, manifest)) {
        for (const Placed<BindingOverride>& change : *changes) {
            if (!applies_to(change.value, program)) continue;
            used.insert(&change);
            auto changed = with_overrides(std::move(program), {&change.value, 1});
            if (!changed) return manifest.error_at(change.place, changed.error().message);
            program = std::move(*changed);
        }
    }
    auto grouped = named.groups.empty() ? std::move(program) : with_groups(std::move(program), named.groups);
    if (!grouped) return manifest.error_at(manifest.programs[named.declaration].place, grouped.error().message);
    return with_sets(std::move(*grouped), named, used);
}

Result<void> ProgramLinker::survey() {
    const Manifest& manifest = plan_.manifest;
    std::vector<const Placed<BindingOverride>*> overrides;
    for (const auto& change : manifest.bindings) overrides.push_back(&change);
    for (const ProgramDeclaration& declaration : manifest.programs) {
        for (const auto& change : declaration.bindings) overrides.push_back(&change);
    }
    if (overrides.empty() && manifest.sets.empty() && manifest.shared_sets.empty()) return {};

    Used used;
    bool have_all_linked = true;
    std::vector<bool> has_permutation(plan_.named_programs.size());
    std::vector<PipelineLayout> outlines;
    for (const PlannedProgram& planned : plan_.programs) {
        const NamedProgram& named = plan_.named_programs[planned.named];
        has_permutation[planned.named] = true;
        std::optional<Program> linked = link_stages(planned).program;
        const auto program = linked ? with_own_changes(std::move(*linked), named, used) : Diagnostic{};
        outlines.push_back(program ? outline_of(program->layout) : PipelineLayout{});
        if (!program) {
            have_all_linked = false;
            is_circle_broken_[named.circle] = true;
            continue;
        }
        for (const SetShare& share : named.shares) {
            if (const auto added = shared_sets_[share.layout].add(*program, share.set, "program " + named.name); !added)
                return manifest.error_at(manifest.programs[named.declaration].place, added.error().message);
        }
    }
    widen_push_constants(outlines);
    if (!have_all_linked || plan_.has_defines_from_command_line || std::ranges::contains(has_permutation, false))
        return {};
    for (const auto* change : overrides) {
        if (!used.contains(change)) return manifest.error_at(change->place, "no program has such a binding");
    }
    for (const auto& change : manifest.sets) {
        if (!used.contains(&change)) return manifest.error_at(change.place, "no program has such a set");
    }
    return {};
}

/// A set stays bound between two pipelines only if the sets below it are equal, and the push constant ranges. So the
/// ranges are made equal wherever they would be all that stood in the way.
void ProgramLinker::widen_push_constants(const std::vector<PipelineLayout>& outlines) {
    std::vector<std::uint64_t> shared_hashes;
    for (const SharedSet& shared : shared_sets_) shared_hashes.push_back(stable_hash(shared.layout()));
    Partition circles(outlines.size());
    std::vector<bool> gains(outlines.size());
    std::map<std::pair<std::size_t, std::vector<std::uint64_t>>, std::size_t>
        first_with;  // By layout, and the sets below.
    for (std::size_t program = 0; program < outlines.size(); ++program) {
        const std::vector<SetShare>& shares = plan_.named_programs[plan_.programs[program].named].shares;
        for (const SetShare& share : shares) {
            if (!plan_.manifest.shared_sets[share.entry].shares_push_constants) continue;
            const auto below = hashes_below(share.set, outlines[program], shares, shared_hashes);
            const std::size_t first = first_with.try_emplace({share.layout, below}, program).first->second;
            circles.unite(program, first);
            if (first != program || share.set == 0) gains[program] = gains[first] = true;
        }
    }
    widened_ranges_.resize(outlines.size());
    for (std::size_t program = 0; program < outlines.size(); ++program) {
        if (gains[program]) widen(widened_ranges_[circles.leader_of(program)], outlines[program].push_constant_ranges);
    }
    for (std::size_t program = 0; program < outlines.size(); ++program)
        widened_ranges_[program] = widened_ranges_[circles.leader_of(program)];
}

Result<Program> ProgramLinker::with_shared_layouts(Program program, const PlannedProgram& planned) const {
    const NamedProgram& named = plan_.named_programs[planned.named];
    if (const auto& range = widened_ranges_[static_cast<std::size_t>(&planned - plan_.programs.data())])
        program.layout.push_constant_ranges = {*range};
    for (const SetShare& share : named.shares) {
        auto shared = shared_sets_[share.layout].apply(std::move(program), share.set);
        if (!shared)
            return plan_.manifest.error_at(plan_.manifest.programs[named.declaration].place, shared.error().message);
        program = std::move(*shared);
    }
    // What the others brought must fit the engine's descriptions too.
    Used used;
    return with_sets(std::move(program), named, used);
}

LinkReport ProgramLinker::link(const PlannedProgram& planned) const {
    const NamedProgram& named = plan_.named_programs[planned.named];
    LinkReport report = link_stages(planned);
    if (!report.program) return report;
    Used used;
    auto program = with_own_changes(std::move(*report.program), named, used);
    if (program && !survey_) program = survey_.error();
    if (program && !named.shares.empty()) {
        if (is_circle_broken_[named.circle]) return {};
        program = with_shared_layouts(std::move(*program), planned);
    }
    if (!program) return {.diagnostics = {program.error()}};
    if (const auto checked = check_descriptor_buffers(program->layout); !checked)
        return {.diagnostics = {plan_.manifest.error_at(plan_.manifest.programs[named.declaration].place,
                                                        checked.error().message)}};
    report.program = std::move(*program);
    move_to_end(report.diagnostics, capacity_warnings(*report.program, plan_.manifest.path, policy_for(planned)));
    return report;
}

}  // namespace shaderc_cook
