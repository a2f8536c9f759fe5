// Telling the user of --check what is wrong with an output. A fresh clone has no record, so the files must say.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "cook/outcome.hpp"

namespace shaderc_cook {

struct CheckedFile {
    std::string path{};
    std::optional<std::string> found{};
    std::string_view expected{};
    bool was_edited = false;  ///< Known from the record to differ from what a cook wrote.
};

/// `files` were made together. Returns a finding for each that differs.
std::vector<Finding> findings_for(std::span<const CheckedFile> files);

/// The intact modules, sidecars and program files below `root` that `is_wanted` takes.
std::vector<std::string> intact_outputs(const std::string& root,
                                        const std::function<bool(const std::string&)>& is_wanted);

}  // namespace shaderc_cook
