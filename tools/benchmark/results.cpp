#include "results.hpp"

#include <iomanip>
#include <sstream>

#include "platform/folders.hpp"
#include "platform/paths.hpp"
#include "runtime/document.hpp"
#include "runtime/field_diff.hpp"

namespace shaderc_cook::benchmark {
namespace {

Loaded<BenchmarkResult> parse_result(std::string_view json, std::string_view file) {
    auto result = parse_document<BenchmarkResult>(json, file);
    if (!result || stable_hash(result->workload) == result->workload_hash) return result;
    return edited_error(file, "workloadHash", result->workload_hash, stable_hash(result->workload));
}

std::ostream& start_line(std::ostream& out, const Measurement& measurement) {
    return out << std::left << std::setw(44) << measurement.row << std::setw(26) << measurement.contender << std::right
               << std::fixed << std::setprecision(measurement.median_ms < 1 ? 3 : 1) << std::setw(10)
               << measurement.median_ms << " ms";
}

}  // namespace

std::string table_of(const std::vector<Measurement>& measurements) {
    std::ostringstream out;
    const Measurement* ours = nullptr;
    for (const Measurement& measurement : measurements) {
        if (ours == nullptr || ours->row != measurement.row) ours = &measurement;
        start_line(out, measurement) << std::setw(10)
                                     << (measurement.peak_mib == 0 ? "" : concat(measurement.peak_mib, " MiB"));
        if (ours != &measurement)
            out << std::setw(9) << std::setprecision(2) << measurement.median_ms / ours->median_ms << 'x';
        out << "  " << measurement.note << '\n';
    }
    return out.str();
}

BenchmarkResult load_result(const std::string& path) {
    auto result = load_document<BenchmarkResult>(path, parse_result);
    if (!result) throw std::runtime_error(to_string(result.error().diagnostic));
    return std::move(*result);
}

void save(BenchmarkResult result, const std::string& path) {
    result.workload_hash = stable_hash(result.workload);
    if (const auto saved = update_file(absolute_path(path, current_folder()), document_json(std::move(result)));
        !saved) {
        throw std::runtime_error(to_string(saved.error()));
    }
}

std::string compare(const std::string& before_path, const std::string& after_path) {
    const BenchmarkResult before = load_result(before_path);
    const BenchmarkResult after = load_result(after_path);
    if (before.workload_hash != after.workload_hash) {
        throw std::runtime_error(concat("these results ran different workloads and cannot be compared:\n  ",
                                        join(FieldDiff::between(before.workload, after.workload), "\n  ")));
    }
    std::ostringstream out;
    for (const Measurement& old : before.measurements) {
        for (const Measurement& now : after.measurements) {
            if (now.row != old.row || now.contender != old.contender) continue;
            start_line(out, old) << " ->" << std::setw(10) << now.median_ms << " ms" << std::setw(9)
                                 << std::setprecision(2) << old.median_ms / now.median_ms << "x as fast\n";
        }
    }
    return out.str();
}

}  // namespace shaderc_cook::benchmark
