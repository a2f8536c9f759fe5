// Putting files in place. Every kind of output goes through here, so each is written and checked by the same rules.
#pragma once

#include "outputs/findings.hpp"
#include "outputs/history.hpp"
#include "outputs/write_guard.hpp"

namespace shaderc_cook {

/// Files to be made together.
struct Target {
    std::vector<Destination> files{};
    Owner owner = no_owner;
    std::string recipe{};  ///< As `Product::recipe`.
};

struct Published {
    const Product* product = nullptr;
    std::vector<ComparedFile> files{};  ///< They point into the contents that were published.
    std::vector<Finding> findings{};    ///< Only from a check.

    [[nodiscard]] bool is_changed() const;
};

struct OutputFolder {
    History& history;
    PlannedPaths planned;
    bool is_check = false;  ///< Nothing is written: what would change becomes a finding.
};

/// Writes the files whose bytes differ, and adds `product`, which brings its inputs and hashes, to the history.
/// Several threads may call it at once, each for its own targets.
Result<Published> publish(OutputFolder& folder, const Target& target, std::span<const std::string> contents,
                          Product product, const InputFiles& inputs);

/// Removes the temporary files that killed cooks left behind.
void sweep_after_killed_cooks(OutputFolder& folder);

}  // namespace shaderc_cook
