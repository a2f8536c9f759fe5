#pragma once

#include <chrono>
#include <cstdint>

namespace shaderc_cook {

/// For one stage.
struct Limits {
    std::chrono::duration<double> time{120};
    std::uint64_t memory_mib = 4096;

    bool operator==(const Limits&) const = default;
};

}  // namespace shaderc_cook
