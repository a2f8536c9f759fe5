// Outputs that a plan does not make, found from the files alone. No record is asked, so the answer is the same in a
// fresh clone, with a restored cache, and on the machine that cooked them.
#pragma once

#include "outputs/planned_paths.hpp"

namespace shaderc_cook {

/// Whether the sidecar beside this module is intact but was written for other bytes.
bool has_outdated_sidecar(const std::string& module);

struct Strays {
    std::vector<std::string> unplanned{};   ///< Recognisably a cook's, and not made by this plan.
    std::vector<std::string> misspelled{};  ///< Planned, but in another letter case than the disk has.
};

Result<Strays> find_strays(PlannedPaths& planned);

}  // namespace shaderc_cook
