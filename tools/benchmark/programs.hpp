// Which programs race each other.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "timing.hpp"

namespace shaderc_cook::benchmark {

/// glslc, spirv-cross and Ninja, from the PATH or from the root folder of another Debian.
struct Peers {
    std::filesystem::path root{};

    /// Another system's programs are started through its own loader, with its own libraries.
    [[nodiscard]] CommandLine command(const std::string& program) const;

    /// Tells these peers' contenders, and their folders, from the others'.
    [[nodiscard]] std::string named(std::string_view name) const;
};

struct Programs {
    std::string ours{};
    std::vector<Peers> peers{};
    unsigned jobs = 1;

    /// What each says of itself.
    [[nodiscard]] std::string versions(const std::filesystem::path& scratch) const;
};

}  // namespace shaderc_cook::benchmark
