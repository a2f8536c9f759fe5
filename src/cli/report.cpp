#include "cli/report.hpp"

#include <cmath>
#include <functional>

#include "runtime/json_writer.hpp"

namespace shaderc_cook {
namespace {

struct Report {
    std::vector<Outcome> stages;
    std::vector<Outcome> programs;
    std::vector<Outcome> generated;
    std::vector<std::string> removed;
    std::vector<Finding> findings;
    std::vector<Diagnostic> diagnostics;
    Summary summary;
};

}  // namespace

template <>
inline constexpr auto fields<Report> = field_list(
    field("stages", &Report::stages), field("programs", &Report::programs), field("generated", &Report::generated),
    field("removed", &Report::removed), field("findings", &Report::findings),
    field("diagnostics", &Report::diagnostics), field("summary", &Report::summary));

Summary summary_of(const CookResult& result) {
    const auto any_has = [&](bool Outcome::* change) {
        return std::ranges::any_of(result.stages, std::mem_fn(change)) ||
               std::ranges::any_of(result.programs, std::mem_fn(change));
    };
    return {result.succeeded(),
            static_cast<std::uint32_t>(result.stages.size()),
            count_of(result.stages, Status::cooked),
            count_of(result.stages, Status::cached),
            static_cast<std::uint32_t>(std::ranges::count_if(
                result.stages, [](const Outcome& stage) { return stage.is_remote && stage.status == Status::cached; })),
            count_of(result.stages, Status::skipped),
            count_of(result.stages, Status::failed),
            static_cast<std::uint32_t>(result.removed.size()),
            any_has(&Outcome::code_changed),
            any_has(&Outcome::interface_changed),
            any_has(&Outcome::layout_changed),
            result.targets,
            result.work,
            std::round(result.duration.count() * 1e4) / 1e4};
}

std::string report_json(const CookResult& result, const Console& console, bool on_one_line) {
    Report report{result.stages,   result.programs,    result.generated,  result.removed,
                  result.findings, result.diagnostics, summary_of(result)};
    const auto localize = [&](std::vector<Diagnostic>& diagnostics) {
        for (Diagnostic& diagnostic : diagnostics) diagnostic = console.shown(std::move(diagnostic));
    };
    for (std::vector<Outcome>* outcomes : {&report.stages, &report.programs, &report.generated}) {
        for (Outcome& outcome : *outcomes) {
            outcome.source = console.shown_path(outcome.source);
            outcome.output = console.shown_path(outcome.output);
            outcome.reason = console.shown_text(std::move(outcome.reason));
            localize(outcome.diagnostics);
        }
    }
    for (std::string& path : report.removed) path = console.shown_path(path);
    for (Finding& finding : report.findings) finding.file = console.shown_path(finding.file);
    localize(report.diagnostics);
    return json_text(report, on_one_line ? JsonStyle::one_line : JsonStyle::readable) + '\n';
}

}  // namespace shaderc_cook
