// Linking a plan's programs, with the manifest's bindings and shared sets.
#pragma once

#include <functional>

#include "plan/plan.hpp"

namespace shaderc_cook {

/// Links under a policy for warnings. A runtime-sized array with no capacity is never an error, since the engine may
/// supply one, so those warnings are left to `capacity_warnings`.
LinkReport link_under_policy(std::span<const LinkInput> stages, LinkOptions options, Warnings policy);

/// A warning for each runtime-sized array that the program's layout has no capacity for.
std::vector<Diagnostic> capacity_warnings(const Program& program, const std::string& file, Warnings policy);

/// Null for a stage that failed.
using SidecarOfJob = std::function<Result<const Sidecar*>(std::size_t job)>;

/// Shared sets and unused overrides concern all programs at once, so the constructor surveys every one.
class ProgramLinker {
public:
    ProgramLinker(const Plan& plan, SidecarOfJob sidecar_of);

    /// A program that needs a failed stage, or shares a set with one that does, has neither result nor diagnostics.
    [[nodiscard]] LinkReport link(const PlannedProgram& planned) const;

private:
    using Used = std::set<const void*>;  ///< The manifest's overrides that applied to some program.

    [[nodiscard]] LinkReport link_stages(const PlannedProgram& planned) const;
    [[nodiscard]] Result<Program> with_own_changes(Program program, const NamedProgram& named, Used& used) const;
    [[nodiscard]] Result<Program> with_sets(Program program, const NamedProgram& named, Used& used) const;
    [[nodiscard]] Result<Program> with_shared_layouts(Program program, const PlannedProgram& planned) const;
    Result<void> survey();
    void widen_push_constants(const std::vector<PipelineLayout>& outlines);
    [[nodiscard]] Warnings policy_for(const PlannedProgram& planned) const;

    const Plan& plan_;
    SidecarOfJob sidecar_of_;
    std::vector<SharedSet> shared_sets_;                            ///< By `SetShare::layout`.
    std::vector<std::optional<PushConstantRange>> widened_ranges_;  ///< By planned program, if any set is shared.
    std::vector<bool> is_circle_broken_;                            ///< One of its programs did not link.
    Result<void> survey_;
};

}  // namespace shaderc_cook
