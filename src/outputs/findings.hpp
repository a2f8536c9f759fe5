// Telling the user of --check what is wrong with an output. It goes by the files alone, as a fresh clone must.
#pragma once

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
};

/// `files` were made together. Returns a finding for each that differs.
std::vector<Finding> findings_for(std::span<const CheckedFile> files);

}  // namespace shaderc_cook
