// Outputs that a cook once made and no longer does.
#pragma once

#include <set>

#include "outputs/findings.hpp"
#include "outputs/history.hpp"

namespace shaderc_cook {

struct Removal {
    std::vector<std::string> removed{};
    std::vector<Diagnostic> diagnostics{};
};

/// Removes what the plan's owners made earlier, do not make now, and nobody has changed since. `failed` has the
/// sources and programs that failed: what those were to replace stays until they are mended.
Removal remove_orphans(History& history, PlannedPaths& planned, const std::set<std::string_view>& failed);

/// For --check. It asks no record, and finds every stray instead.
Result<std::vector<Finding>> find_orphans(PlannedPaths& planned);

}  // namespace shaderc_cook
