#pragma once

#include <unordered_map>

#include "cook/outcome.hpp"

namespace shaderc_cook {

/// What `--watch` has said of each output so far. Another cook may write the same outputs, so only this can tell what
/// is news to whoever reads the report.
class ToldOutputs {
public:
    /// The result with changes that count from the last one that came through here. The first stays as it is.
    CookResult since_last(CookResult result);

private:
    struct Told {
        StageHashes hashes{};
        std::uint64_t seen_in = 0;  ///< The number of the last cook that had it.
    };

    std::unordered_map<std::string, Told> outputs_;
    std::uint64_t cooks_ = 0;
};

}  // namespace shaderc_cook
