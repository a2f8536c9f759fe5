#pragma once

#include <string>

#include "results.hpp"

namespace shaderc_cook::benchmark {

/// An SVG with two bars for each row that has a peer: our time, and that of the fastest peer.
std::string chart_of(const BenchmarkResult& result);

}  // namespace shaderc_cook::benchmark
