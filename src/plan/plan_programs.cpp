#include "plan/plan_programs.hpp"

#include <map>
#include <set>
#include <unordered_map>

#include "plan/naming.hpp"
#include "platform/paths.hpp"
#include "runtime/bindings.hpp"
#include "runtime/diagnostics.hpp"

namespace shaderc_cook {
namespace {

using SourcesByPath = std::unordered_map<std::string_view, const PlannedSource*>;

/// The jobs that can fill one place in a program.
struct Slot {
    std::vector<std::size_t> jobs{};
    std::set<std::string> varying{};   ///< Defines that a matrix or a variant sets.
    std::set<std::string> fixed{};     ///< Those that its options set.
    std::set<std::string> variants{};  ///< Empty if the program names one.
};

Result<Slot> slot_for(const ProgramStage& stage, const Plan& plan, const SourcesByPath& sources) {
    const auto found = sources.find(stage.source);
    if (found == sources.end()) {
        std::vector<std::string_view> paths;
        for (const PlannedSource& source : plan.sources) paths.emplace_back(source.path);
        const std::string_view folder = folder_of(plan.manifest.path);
        return plan.manifest.error_at(
            stage.place,
            concat(relative_path(stage.source, folder), " is not among the sources",
                   paths.empty() ? "" : "; the nearest is " + relative_path(nearest(stage.source, paths), folder)));
    }
    Slot slot;
    const PlannedSource& source = *found->second;
    for (std::size_t job = source.first_job; job < source.first_job + source.job_count; ++job) {
        const Family& family = *plan.jobs[job].family;
        if (!stage.variant.empty() && family.variant != stage.variant) continue;
        slot.jobs.push_back(job);
        if (plan.jobs[job].permutation != 0) continue;
        if (!family.options.reflect)
            return plan.manifest.error_at(stage.place, "a program's stages need \"reflect\" on");
        for (const Axis& axis : family.matrix) slot.varying.insert(axis.name);
        for (const Define& define : family.options.defines) slot.fixed.insert(define.name);
        if (stage.variant.empty() && !family.variant.empty()) slot.variants.insert(family.variant);
    }
    if (slot.jobs.empty())
        return plan.manifest.error_at(stage.place, concat("the source has no variant \"", stage.variant, '"'));
    const std::set<std::string>& variant_defines = *plan.jobs[source.first_job].family->variant_defines;
    slot.varying.insert(variant_defines.begin(), variant_defines.end());
    return slot;
}

/// What the next slot must agree on with an earlier one.
struct Agreement {
    std::set<std::string_view> defines{};
    bool is_variant_shared = false;
};

std::vector<Agreement> agreements_with(std::span<const Slot> earlier, const Slot& next) {
    std::vector<Agreement> agreements;
    for (const Slot& other : earlier) {
        Agreement& agreement = agreements.emplace_back();
        for (const std::string& name : next.varying) {
            if (other.varying.contains(name) || other.fixed.contains(name)) agreement.defines.insert(name);
        }
        for (const std::string& name : next.fixed) {
            if (other.varying.contains(name)) agreement.defines.insert(name);
        }
        const auto is_shared = [&](const std::string& variant) { return other.variants.contains(variant); };
        agreement.is_variant_shared = std::any_of(next.variants.begin(), next.variants.end(), is_shared);
    }
    return agreements;
}

/// What the jobs have for each agreement, as one string. `job_for(slot)` picks the job to ask.
template <class JobFor>
std::string terms_of(const std::vector<Agreement>& agreements, const Plan& plan, JobFor job_for) {
    std::string terms;
    for (std::size_t slot = 0; slot < agreements.size(); ++slot) {
        const Job& job = plan.jobs[job_for(slot)];
        std::vector<Define> defines = plan.request_for(job).options.defines;
        std::erase_if(defines, [&](const Define& define) { return !agreements[slot].defines.contains(define.name); });
        encode(terms, defines);
        if (agreements[slot].is_variant_shared) encode(terms, job.family->variant);
    }
    return terms;
}

/// A hash join, so that the work follows the number of programs and not the product of the slots' sizes.
/// `room` is how many more programs the cook may have. An error has only a message.
Result<std::vector<std::vector<std::size_t>>> combinations_of(const std::vector<Slot>& slots, const Plan& plan,
                                                              std::size_t room) {
    std::vector<std::vector<std::size_t>> combinations(1);
    for (std::size_t index = 0; index < slots.size(); ++index) {
        const std::vector<Agreement> agreements = agreements_with(std::span(slots).first(index), slots[index]);
        std::unordered_map<std::string, std::vector<std::size_t>> jobs_by_terms;
        for (const std::size_t job : slots[index].jobs) {
            jobs_by_terms[terms_of(agreements, plan, [&](std::size_t /*slot*/) { return job; })].push_back(job);
        }
        std::vector<std::vector<std::size_t>> longer;
        for (const std::vector<std::size_t>& combination : combinations) {
            const auto& partners =
                jobs_by_terms[terms_of(agreements, plan, [&](std::size_t slot) { return combination[slot]; })];
            if (longer.size() + partners.size() > room) {
                return fault("more than the limit of ", max_permutations, " programs in one cook");
            }
            for (const std::size_t job : partners) longer.emplace_back(combination).push_back(job);
        }
        combinations = std::move(longer);
    }
    if (combinations.empty()) return fault("no permutations of these stages agree on their shared defines");
    return combinations;
}

Permutation permutation_of(const std::vector<std::size_t>& jobs, const std::vector<Slot>& slots, const Plan& plan) {
    Permutation permutation;
    std::vector<std::string> variants;
    for (std::size_t slot = 0; slot < jobs.size(); ++slot) {
        const Job& job = plan.jobs[jobs[slot]];
        if (!slots[slot].variants.empty()) add_unique(variants, job.family->variant);
        for (const Define& choice : job.family->choices(job.permutation)) add_unique(permutation.defines, choice);
    }
    permutation.variant = join(variants, ".");
    normalize(permutation);
    return permutation;
}

}  // namespace

Result<ProgramPlan> plan_programs(const Plan& plan) {
    ProgramPlan planned;
    if (plan.manifest.programs.empty()) return planned;
    SourcesByPath sources;
    for (const PlannedSource& source : plan.sources) sources.emplace(source.path, &source);
    for (std::size_t index = 0; index < plan.manifest.programs.size(); ++index) {
        const ProgramDeclaration& declaration = plan.manifest.programs[index];
        std::vector<Slot> slots;
        for (const ProgramStage& stage : declaration.stages) {
            auto slot = slot_for(stage, plan, sources);
            if (!slot) return slot.error();
            slots.push_back(std::move(*slot));
        }
        const std::size_t first = planned.programs.size();
        auto combinations = combinations_of(slots, plan, max_permutations - first);
        if (!combinations) return plan.manifest.error_at(declaration.place, combinations.error().message);

        const std::string base = join_path(plan.output_root, declaration.name);
        bool has_permutations = false;
        for (std::vector<std::size_t>& jobs : *combinations) {
            Permutation permutation = permutation_of(jobs, slots, plan);
            const std::string suffix = permutation_suffix(permutation.variant, permutation.defines);
            has_permutations = has_permutations || !suffix.empty();
            permutation.file = concat(base, suffix, program_suffix);
            planned.programs.push_back({index, std::move(jobs), std::move(permutation)});
        }
        if (has_permutations)
            planned.indexes.push_back({concat(base, permutations_suffix), true, first, combinations->size()});
    }
    return planned;
}

}  // namespace shaderc_cook
