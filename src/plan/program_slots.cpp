#include "plan/program_slots.hpp"

#include "compiler/options.hpp"
#include "runtime/bindings.hpp"
#include "runtime/diagnostics.hpp"
#include "runtime/link_checks.hpp"
#include "runtime/path_strings.hpp"

namespace shaderc_cook {
namespace {

using FamiliesByStage = std::map<Stage, std::vector<const Family*>>;

/// Empty unless two of them are different stages of one pipeline.
FamiliesByStage as_stages_of_one_file(const std::vector<const Family*>& families, const PlannedSource& source) {
    FamiliesByStage by_stage;
    for (const Family* family : families) {
        const auto stage = family->options.stage ? family->options.stage : stage_of_file(source.path);
        if (!stage) return {};
        by_stage[*stage].push_back(family);
    }
    for (const auto& a : by_stage) {
        for (const auto& b : by_stage) {
            if (a.first < b.first && can_share_pipeline(a.first, b.first)) return by_stage;
        }
    }
    return {};
}

std::vector<const Family*> all_families_of(const PlannedSource& source) {
    std::vector<const Family*> families;
    for (const Family& family : *source.families) families.push_back(&family);
    return families;
}

Diagnostic no_such_family(const ProgramStage& stage, const PlannedSource& source) {
    if (!stage.entry.empty() && !is_foreign(source.path)) return fault("\"entry\" is for a .spv module");
    std::vector<std::string> names;
    for (const Family& family : *source.families)
        add_unique(names, stage.entry.empty() || !family.variant.empty() ? family.variant : family.entry->name);
    std::erase(names, "");
    return fault("the source has no ",
                 stage.entry.empty() ? "variant \"" + stage.variant : "entry point \"" + stage.entry, '"',
                 names.empty() ? "" : "; it has " + join(names, ", "));
}

Slot slot_of(const PlannedSource& source, std::vector<const Family*> families, bool is_chosen) {
    Slot slot{&source, std::move(families)};
    for (const Family* family : slot.families) {
        if (!is_chosen && !family->variant.empty()) slot.variants.insert(family->variant);
    }
    return slot;
}

/// Of the defines that the source's variants set, those on which other stages must agree with this one. One that only
/// picks the stage is not among them.
std::set<std::string> telling_defines(const Slot& slot, bool is_source_repeated) {
    const Family& own = *slot.families.front();
    if (!own.variant_defines) return {};
    const FamiliesByStage by_stage = as_stages_of_one_file(all_families_of(*slot.source), *slot.source);
    if (by_stage.empty() && !is_source_repeated) return *own.variant_defines;
    const auto value_in = [](const Family& family, const std::string& name) {
        std::vector<Define> defines = family.options.defines;
        std::erase_if(defines, [&](const Define& define) { return define.name != name; });
        return defines;
    };
    std::set<std::string> telling;
    for (const auto& [stage, families] : by_stage) {
        if (!std::ranges::contains(families, &own) || stage >= Stage::raygen ||
            (is_source_repeated && slot.variants.empty()))
            continue;
        for (const std::string& name : *own.variant_defines) {
            const auto differs = [&](const Family* other) { return value_in(*other, name) != value_in(own, name); };
            if (std::ranges::any_of(families, differs)) telling.insert(name);
        }
    }
    return telling;
}

}  // namespace

Result<std::vector<Slot>> slots_for(const ProgramStage& stage, const PlannedSource& source) {
    std::vector<const Family*> families = all_families_of(source);
    // A module that could not be read has no entry points to choose from, and its job says why.
    const bool is_damaged = families[0]->entry && !families[0]->options.stage;
    std::erase_if(families, [&](const Family* family) {
        return !is_damaged && ((!stage.variant.empty() && family->variant != stage.variant) ||
                               (!stage.entry.empty() && (!family->entry || (family->entry->name != stage.entry &&
                                                                            family->variant != stage.entry))));
    });
    if (families.empty()) return no_such_family(stage, source);
    if (std::ranges::any_of(families, [](const Family* family) { return !family->options.reflect; }))
        return fault("a program's stages need \"reflect\" on");

    const FamiliesByStage by_stage = as_stages_of_one_file(families, source);
    const bool is_chosen = families.size() == 1 && !(stage.variant.empty() && stage.entry.empty());
    if (by_stage.empty()) return std::vector{slot_of(source, families, is_chosen)};
    for (const auto& a : by_stage) {
        for (const auto& b : by_stage) {
            if (can_share_pipeline(a.first, b.first)) continue;
            return fault(file_name_of(source.path), " has a ", a.first, " and a ", b.first,
                         " stage, which cannot share a pipeline; say which ",
                         families[0]->entry ? "\"entry\"" : "\"variant\"",
                         " the program takes, for each of its stages");
        }
    }
    std::vector<Slot> slots;
    if (by_stage.begin()->first >= Stage::raygen) {  // A ray tracing pipeline takes any number of each kind.
        for (const Family* family : families) slots.push_back(slot_of(source, {family}, true));
    } else {
        for (const auto& [kind, choices] : by_stage) slots.push_back(slot_of(source, choices, choices.size() == 1));
    }
    return slots;
}

void complete_slots(std::vector<Slot>& slots, const Plan& plan) {
    std::map<const PlannedSource*, int> uses;
    for (const Slot& slot : slots) ++uses[slot.source];
    for (Slot& slot : slots) {
        slot.varying = telling_defines(slot, uses[slot.source] > 1);
        for (const Family* family : slot.families) {
            for (const Axis& axis : family->matrix) slot.axes.insert(axis.name);
            for (const Define& define : family->options.defines) slot.fixed.insert(define.name);
        }
        slot.varying.insert(slot.axes.begin(), slot.axes.end());
        const std::set<const Family*> families(slot.families.begin(), slot.families.end());
        for (std::size_t job = slot.source->first_job; job < slot.source->first_job + slot.source->job_count; ++job) {
            if (families.contains(plan.jobs[job].family)) slot.jobs.push_back(job);
        }
    }
}

}  // namespace shaderc_cook
