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
    [[nodiscard]] LinkReport link_alone(const PlannedProgram& planned, std::set<const void*>& used_overrides) const;
    Result<void> survey();
    [[nodiscard]] Warnings policy_for(const PlannedProgram& planned) const;

    const Plan& plan_;
    SidecarOfJob sidecar_of_;
    std::vector<SharedSets> shared_sets_;    ///< By `Manifest::shared_sets`.
    std::vector<SharedSets> shared_ranges_;  ///< By `ProgramDeclaration::circle`.
    std::vector<bool> is_circle_broken_;     ///< One of its programs did not link.
    Result<void> survey_;
};

}  // namespace shaderc_cook
