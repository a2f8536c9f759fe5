#include "cook/programs.hpp"

#include "platform/paths.hpp"
#include "runtime/diagnostics.hpp"

namespace shaderc_cook {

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
        for (const Binding& binding : program.layout.sets.at(resource.set).bindings) {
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
      shared_ranges_(plan.manifest.programs.size()),
      is_circle_broken_(plan.manifest.programs.size()),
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

LinkReport ProgramLinker::link_alone(const PlannedProgram& planned, std::set<const void*>& used_overrides) const {
    std::vector<LinkInput> inputs;
    LinkOptions options;
    for (const std::size_t index : planned.jobs) {
        const auto sidecar = sidecar_of_(index);
        if (!sidecar) return {.diagnostics = {sidecar.error()}};
        if (*sidecar == nullptr) return {};
        const Job& job = plan_.jobs[index];
        inputs.push_back({&(*sidecar)->reflection, relative_path(job.output, folder_of(planned.permutation.file)),
                          plan_.sources[job.source].path, &(*sidecar)->usage});
        options.wider_outputs |= needs_vulkan_1_3(job.family->options.target_env, job.family->options.spirv_version());
    }
    LinkReport report = link_under_policy(inputs, options, policy_for(planned));
    for (const auto* overrides : {&plan_.manifest.bindings, &plan_.manifest.programs[planned.declaration].bindings}) {
        for (const Placed<BindingOverride>& change : *overrides) {
            if (!report.program || !applies_to(change.value, *report.program)) continue;
            used_overrides.insert(&change);
            auto changed = with_overrides(std::move(*report.program), {&change.value, 1});
            if (!changed) return {.diagnostics = {plan_.manifest.error_at(change.place, changed.error().message)}};
            report.program = std::move(*changed);
        }
    }
    return report;
}

Result<void> ProgramLinker::survey() {
    const Manifest& manifest = plan_.manifest;
    std::vector<const Placed<BindingOverride>*> overrides;
    for (const auto& change : manifest.bindings) overrides.push_back(&change);
    for (const ProgramDeclaration& declaration : manifest.programs) {
        for (const auto& change : declaration.bindings) overrides.push_back(&change);
    }
    if (overrides.empty() && manifest.shared_sets.empty()) return {};

    std::set<const void*> used_overrides;
    bool have_all_linked = true;
    for (const PlannedProgram& planned : plan_.programs) {
        const ProgramDeclaration& declaration = manifest.programs[planned.declaration];
        const std::optional<Program> program = link_alone(planned, used_overrides).program;
        if (!program) {
            have_all_linked = false;
            is_circle_broken_[declaration.circle] = true;
            continue;
        }
        const std::string label = "program " + declaration.name;
        for (const std::size_t shared : declaration.shared_sets) {
            auto error = shared_sets_[shared].add(*program, {&manifest.shared_sets[shared], 1}, label);
            if (!error) error = shared_ranges_[declaration.circle].add(*program, {}, label);
            if (error) return manifest.error_at(declaration.place, error->message);
        }
    }
    for (const auto* change : overrides) {
        if (have_all_linked && !used_overrides.contains(change))
            return manifest.error_at(change->place, "no program has such a binding");
    }
    return {};
}

LinkReport ProgramLinker::link(const PlannedProgram& planned) const {
    std::set<const void*> used_overrides;
    LinkReport report = link_alone(planned, used_overrides);
    if (!report.program) return report;
    if (!survey_) return {.diagnostics = {survey_.error()}};

    const ProgramDeclaration& declaration = plan_.manifest.programs[planned.declaration];
    if (!declaration.shared_sets.empty()) {
        if (is_circle_broken_[declaration.circle]) return {};
        Result<Program> program = std::move(*report.program);
        for (const std::size_t shared : declaration.shared_sets) {
            if (program)
                program = shared_sets_[shared].apply(std::move(*program), {&plan_.manifest.shared_sets[shared], 1});
        }
        if (program) program = shared_ranges_[declaration.circle].apply(std::move(*program), {});
        if (!program) return {.diagnostics = {plan_.manifest.error_at(declaration.place, program.error().message)}};
        report.program = std::move(*program);
    }
    for (Diagnostic& warning : capacity_warnings(*report.program, plan_.manifest.path, policy_for(planned)))
        report.diagnostics.push_back(std::move(warning));
    return report;
}

}  // namespace shaderc_cook
