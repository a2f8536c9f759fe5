#include "plan/set_shares.hpp"

#include "plan/partition.hpp"
#include "runtime/strings.hpp"

namespace shaderc_cook {
namespace {

/// Under its own name, and under its key in "programs".
using ProgramsByName = std::multimap<std::string_view, std::size_t>;

std::vector<std::size_t> programs_called(const std::string& pattern, const std::vector<NamedProgram>& programs,
                                         const ProgramsByName& by_name) {
    std::vector<std::size_t> found;
    const auto [first, last] = by_name.equal_range(pattern);
    for (auto named = first; named != last; ++named) found.push_back(named->second);
    if (const auto glob = found.empty() && has_wildcard(pattern) ? Glob::parse(pattern) : Diagnostic{}) {
        for (std::size_t program = 0; program < programs.size(); ++program) {
            if (glob->matches(programs[program].name)) found.push_back(program);
        }
    }
    return found;
}

/// The set number by program. Of two patterns that match one, the later counts.
Result<std::map<std::size_t, std::uint32_t>> members_of(const SharedSetEntry& entry,
                                                        const std::vector<NamedProgram>& programs,
                                                        const ProgramsByName& by_name, const Manifest& manifest) {
    std::map<std::size_t, std::uint32_t> numbers;
    if (!entry.members) {
        for (std::size_t program = 0; program < programs.size(); ++program) numbers[program] = entry.layout.set;
        return numbers;
    }
    for (const auto& [pattern, set, place] : *entry.members) {
        const std::vector<std::size_t> found = programs_called(pattern, programs, by_name);
        for (const std::size_t program : found) numbers[program] = set;
        if (!found.empty()) continue;
        std::vector<std::string_view> names;
        for (const auto& named : by_name) names.push_back(named.first);
        return manifest.error_at(place, concat("no such program; the nearest is \"", nearest(pattern, names), '"'));
    }
    return numbers;
}

}  // namespace

Result<std::vector<NamedProgram>> with_set_shares(std::vector<NamedProgram> programs, const Manifest& manifest) {
    ProgramsByName by_name;
    for (std::size_t program = 0; program < programs.size(); ++program) {
        by_name.emplace(programs[program].name, program);
        by_name.emplace(manifest.programs[programs[program].declaration].name, program);
    }
    // A program has one layout for a set, so entries that name both alike become one.
    Partition layouts(manifest.shared_sets.size());
    Partition circles(programs.size());
    std::map<std::pair<std::size_t, std::uint32_t>, std::size_t> entry_of;  // By program and set.
    for (std::size_t entry = 0; entry < manifest.shared_sets.size(); ++entry) {
        const auto members = members_of(manifest.shared_sets[entry], programs, by_name, manifest);
        if (!members) return members.error();
        for (const auto& [program, set] : *members) {
            programs[program].shares.push_back({entry, entry, set});
            layouts.unite(entry, entry_of.try_emplace({program, set}, entry).first->second);
            circles.unite(program, members->begin()->first);
        }
    }
    for (std::size_t program = 0; program < programs.size(); ++program) {
        programs[program].circle = circles.leader_of(program);
        for (SetShare& share : programs[program].shares) share.layout = layouts.leader_of(share.entry);
    }
    return programs;
}

}  // namespace shaderc_cook
