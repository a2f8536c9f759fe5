#pragma once

#include <map>
#include <set>

#include "shaderc_cook/reload.hpp"

namespace shaderc_cook {

/// Enough of a program to say how another version differs.
struct ProgramOutline {
    std::vector<std::uint64_t> code{};
    std::uint64_t stable = 0;
    std::uint64_t layout = 0;
    std::uint64_t cpp = 0;
    /// Where each named thing is. Two samplers that trade bindings change no `cpp_hash`, but show here.
    std::map<std::string, std::set<std::pair<std::uint32_t, std::uint32_t>>> places{};

    explicit ProgramOutline(const StoredProgram& stored);

    [[nodiscard]] bool is_same_as(const ProgramOutline& other) const {
        return code == other.code && stable == other.stable;
    }
};

Reload reload_between(const ProgramOutline& before, const ProgramOutline& after, StoredProgram stored);

}  // namespace shaderc_cook
