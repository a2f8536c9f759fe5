// What a benchmark run measured, and of what. Failures throw std::runtime_error, here and in the rest of the benchmark.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "shaderc_cook/fields.hpp"

namespace shaderc_cook::benchmark {

struct InputTree {
    std::string name{};
    std::uint32_t files = 0;
    std::uint64_t contents = 0;  ///< The stable hash of every path and its bytes.
};

inline std::string label_of(const InputTree& tree) { return "tree " + tree.name; }

/// All that must be equal for two results to be compared. The tools and the machine are what may differ.
struct Workload {
    std::uint32_t seed = 1;
    std::uint32_t jobs = 1;
    std::vector<std::string> arguments{};
    std::vector<std::string> rows{};
    std::vector<InputTree> trees{};
};

struct Measurement {
    std::string row{};
    std::string contender{};  ///< Ours comes first in each row.
    double median_ms = 0;
    std::uint32_t samples = 0;
    std::uint32_t peak_mib = 0;
    std::string note{};
};

struct BenchmarkResult {
    std::string name{};
    std::uint64_t workload_hash = 0;
    Workload workload{};
    std::string toolchain{};
    std::vector<Measurement> measurements{};
};

/// A line for each, with every peer's time as a multiple of ours.
std::string table_of(const std::vector<Measurement>& measurements);

void save(BenchmarkResult result, const std::string& path);

BenchmarkResult load_result(const std::string& path);

/// Throws, saying what differs, unless both ran the same workload.
std::string compare(const std::string& before_path, const std::string& after_path);

}  // namespace shaderc_cook::benchmark

namespace shaderc_cook {

template <>
inline constexpr auto fields<benchmark::InputTree> =
    field_list(field("name", &benchmark::InputTree::name), field("files", &benchmark::InputTree::files),
               field("contents", &benchmark::InputTree::contents));

template <>
inline constexpr auto fields<benchmark::Workload> =
    field_list(field("seed", &benchmark::Workload::seed), field("jobs", &benchmark::Workload::jobs),
               field("arguments", &benchmark::Workload::arguments), unordered("rows", &benchmark::Workload::rows),
               unordered("trees", &benchmark::Workload::trees));

template <>
inline constexpr auto fields<benchmark::Measurement> = field_list(
    field("row", &benchmark::Measurement::row), field("contender", &benchmark::Measurement::contender),
    field("medianMs", &benchmark::Measurement::median_ms), field("samples", &benchmark::Measurement::samples),
    field("peakMiB", &benchmark::Measurement::peak_mib), field("note", &benchmark::Measurement::note).sparse());

template <>
inline constexpr auto fields<benchmark::BenchmarkResult> = field_list(
    field("name", &benchmark::BenchmarkResult::name), field("workloadHash", &benchmark::BenchmarkResult::workload_hash),
    field("workload", &benchmark::BenchmarkResult::workload),
    field("toolchain", &benchmark::BenchmarkResult::toolchain),
    field("measurements", &benchmark::BenchmarkResult::measurements));

namespace benchmark {
using shaderc_cook::operator==;  // NOLINT(misc-unused-using-decls): found through its arguments
}

}  // namespace shaderc_cook
