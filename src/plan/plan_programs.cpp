#include "plan/plan_programs.hpp"

#include <map>
#include <set>
#include <unordered_map>

#include "plan/naming.hpp"
#include "plan/program_slots.hpp"
#include "plan/set_shares.hpp"
#include "plan/source_finder.hpp"
#include "platform/paths.hpp"
#include "runtime/bindings.hpp"
#include "runtime/diagnostics.hpp"

namespace shaderc_cook {
namespace {

/// What the next slot must agree on with an earlier one.
struct Agreement {
    std::set<std::string_view> defines{};
    bool is_variant_shared = false;
};

std::vector<Agreement> agreements_with(std::span<const Slot> earlier, const Slot& next) {
    std::vector<Agreement> agreements;
    for (const Slot& other : earlier) {
        Agreement& agreement = agreements.emplace_back();
        // Within one file, a variant's define that one stage never varies only says which stage that is.
        const auto is_held_to_fixed = [&](const Slot& slot, const std::string& name) {
            return (other.source == next.source ? slot.axes : slot.varying).contains(name);
        };
        for (const std::string& name : next.varying) {
            if (other.varying.contains(name) || (other.fixed.contains(name) && is_held_to_fixed(next, name)))
                agreement.defines.insert(name);
        }
        for (const std::string& name : next.fixed) {
            if (is_held_to_fixed(other, name)) agreement.defines.insert(name);
        }
        const auto is_shared = [&](const std::string& variant) { return other.variants.contains(variant); };
        agreement.is_variant_shared = std::ranges::any_of(next.variants, is_shared);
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

std::string terms_text(const std::vector<Agreement>& agreements) {
    std::set<std::string_view> names;
    for (const Agreement& agreement : agreements) {
        names.insert(agreement.defines.begin(), agreement.defines.end());
        if (agreement.is_variant_shared) names.insert("their variant");
    }
    return join(names, ", ");
}

/// A hash join, so that the work follows the number of programs and not the product of the slots' sizes.
/// `room` is how many more programs the cook may have. An error has only a message.
Result<std::vector<std::vector<std::size_t>>> combinations_of(const std::vector<Slot>& slots, const Plan& plan,
                                                              std::size_t room) {
    const auto is_empty = [](const Slot& slot) { return slot.jobs.empty(); };
    std::vector<std::vector<std::size_t>> combinations(std::ranges::any_of(slots, is_empty) ? 0 : 1);
    for (std::size_t index = 0; index < slots.size() && !combinations.empty(); ++index) {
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
        if (longer.empty()) return fault("no permutations of these stages agree on ", terms_text(agreements));
        combinations = std::move(longer);
    }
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

class ProgramPlanner {
public:
    explicit ProgramPlanner(const Plan& plan) : plan_(plan), manifest_(plan.manifest), finder_(plan) {
        for (const PlannedIndex& index : plan.indexes) source_indexes_.insert(folded_case(index.output));
    }

    Result<ProgramPlan> run() {
        for (std::size_t index = 0; index < manifest_.programs.size(); ++index) {
            const auto added = manifest_.programs[index].each ? add_for_each(index)
                                                              : add({manifest_.programs[index].name, index}, nullptr);
            if (!added) return added.error();
        }
        auto shared = with_set_shares(std::move(planned_.named), manifest_);
        if (!shared) return shared.error();
        planned_.named = std::move(*shared);
        return std::move(planned_);
    }

private:
    /// The program "sprite" and the source "sprite.glsl" would otherwise have one index.
    [[nodiscard]] std::string index_path_for(const std::string& base) const {
        const std::string usual = concat(base, permutations_suffix);
        return source_indexes_.contains(folded_case(usual)) ? concat(base, ".program", permutations_suffix) : usual;
    }

    Result<void> add_for_each(std::size_t index) {
        const ProgramDeclaration& declaration = manifest_.programs[index];
        const auto sources = finder_.all(declaration.each->source);
        if (!sources) return manifest_.error_at(declaration.each->place, sources.error().message);
        for (const PlannedSource* source : *sources) {
            const auto name = program_name(declaration.name, source->name);
            if (!name) return manifest_.error_at(declaration.place, name.error().message);
            if (auto added = add({*name, index}, source); !added) return added;
        }
        return {};
    }

    /// Appends the stage's slots, and returns their positions. With `may_repeat`, a slot that is there already is used
    /// again.
    Result<std::vector<std::uint32_t>> place(const ProgramStage& stage, const PlannedSource* matched, bool may_repeat,
                                             std::vector<Slot>& slots) {
        const auto source = matched != nullptr ? matched : finder_.one(stage.source);
        auto own = source ? slots_for(stage, **source) : source.error();
        if (!own) return manifest_.error_at(stage.place, own.error().message);
        std::vector<std::uint32_t> positions;
        for (Slot& slot : *own) {
            const auto known = std::ranges::find_if(slots, [&](const Slot& other) {
                return may_repeat && other.source == slot.source && other.families == slot.families;
            });
            positions.push_back(static_cast<std::uint32_t>(known - slots.begin()));
            if (known == slots.end()) slots.push_back(std::move(slot));
        }
        return positions;
    }

    /// The file that "each" matched, then "stages", then whatever else the groups name. It fills in `named.groups`.
    Result<std::vector<Slot>> slots_of(NamedProgram& named, const PlannedSource* matched) {
        const ProgramDeclaration& declaration = manifest_.programs[named.declaration];
        std::vector<Slot> slots;
        if (matched != nullptr) {
            const auto positions = place(*declaration.each, matched, false, slots);
            if (!positions) return positions.error();
            if (!declaration.groups.empty()) named.groups.push_back(*positions);
        }
        for (const ProgramStage& stage : declaration.stages) {
            if (const auto positions = place(stage, nullptr, false, slots); !positions) return positions.error();
        }
        for (const std::vector<ProgramStage>& group : declaration.groups) {
            named.groups.emplace_back();
            for (const ProgramStage& stage : group) {
                auto positions = place(stage, nullptr, true, slots);
                if (!positions) return positions.error();
                move_to_end(named.groups.back(), std::move(*positions));
            }
        }
        complete_slots(slots, plan_);
        return slots;
    }

    Result<void> add(NamedProgram named, const PlannedSource* matched) {
        const ProgramDeclaration& declaration = manifest_.programs[named.declaration];
        const std::string origin =
            matched != nullptr ? finder_.shown(*matched) : concat("the entry \"", named.name, '"');
        if (const auto [earlier, is_new] = origins_.emplace(named.name, origin); !is_new)
            return manifest_.error_at(declaration.place,
                                      concat(earlier->second, " and ", origin, " would both make the program \"",
                                             named.name, "\"; put {folder} or {ext} in the name"));
        const auto slots = slots_of(named, matched);
        if (!slots) return slots.error();
        const std::size_t first = planned_.programs.size();
        auto combinations = combinations_of(*slots, plan_, max_permutations - first);
        if (!combinations) return manifest_.error_at(declaration.place, combinations.error().message);

        const std::string base = join_path(plan_.output_root, named.name);
        const auto is_listed = [](const Slot& slot) { return slot.families.front()->listed != nullptr; };
        bool has_permutations = combinations->empty() || std::any_of(slots->begin(), slots->end(), is_listed);
        for (std::vector<std::size_t>& jobs : *combinations) {
            Permutation permutation = permutation_of(jobs, *slots, plan_);
            const std::string suffix = permutation_suffix(permutation.variant, permutation.defines);
            has_permutations = has_permutations || !suffix.empty();
            permutation.file = concat(base, suffix, program_suffix);
            planned_.programs.push_back({planned_.named.size(), std::move(jobs), std::move(permutation)});
        }
        if (has_permutations)
            planned_.indexes.push_back({index_path_for(base), true, first, combinations->size(), named.name});
        named.has_permutations = has_permutations;
        planned_.named.push_back(std::move(named));
        return {};
    }

    const Plan& plan_;
    const Manifest& manifest_;
    SourceFinder finder_;
    ProgramPlan planned_;
    std::set<std::string> source_indexes_;        ///< In folded case.
    std::map<std::string, std::string> origins_;  ///< By the program's name.
};

}  // namespace

Result<ProgramPlan> plan_programs(const Plan& plan) {
    return plan.manifest.programs.empty() ? ProgramPlan{} : ProgramPlanner(plan).run();
}

}  // namespace shaderc_cook
