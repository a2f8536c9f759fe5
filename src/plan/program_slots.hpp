// The places in a program, and the jobs that can fill each.
#pragma once

#include "plan/plan.hpp"

namespace shaderc_cook {

struct Slot {
    const PlannedSource* source = nullptr;
    std::vector<const Family*> families{};
    std::vector<std::size_t> jobs{};
    std::set<std::string> axes{};
    std::set<std::string> varying{};   ///< Defines that a matrix or a variant sets.
    std::set<std::string> fixed{};     ///< Those that its options set.
    std::set<std::string> variants{};  ///< Empty if there is no choice.
};

/// One slot, unless the source's variants or entry points are several stages of one pipeline. Each has only its
/// `source`, `families` and `variants`. The error has only a message.
Result<std::vector<Slot>> slots_for(const ProgramStage& stage, const PlannedSource& source);

/// Fills in the rest, once the program has all of its slots.
void complete_slots(std::vector<Slot>& slots, const Plan& plan);

}  // namespace shaderc_cook
