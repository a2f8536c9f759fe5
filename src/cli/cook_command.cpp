#include "cli/bazel_worker.hpp"
#include "cli/commands.hpp"
#include "cli/repeated_diagnostics.hpp"
#include "cli/report.hpp"
#include "cook/listing.hpp"
#include "cook/watch.hpp"
#include "platform/folders.hpp"
#include "platform/paths.hpp"
#include "runtime/diagnostics.hpp"
#include "runtime/strings.hpp"

namespace shaderc_cook {
namespace {

void print_reasons(const CookResult& result, Console& console) {
    for (const auto* outcomes : {&result.stages, &result.programs, &result.generated}) {
        for (const Outcome& outcome : *outcomes) {
            if (outcome.status != Status::skipped)
                console.say(concat(outcome.status, ' ', console.shown_path(outcome.output), ": ", outcome.reason));
        }
    }
    for (const std::string& path : result.removed)
        console.say(concat("removed ", console.shown_path(path), ": nothing makes it any more"));
}

void print_findings(const CookResult& result, Console& console) {
    constexpr std::array<std::string_view, 4> consequences{
        "a cook would write it", "a cook would rewrite it", "it is not what a cook wrote",
        "this cook does not make it; remove it, or give --shared-output"};
    for (const Finding& finding : result.findings) {
        console.diagnose(
            {finding.file, 0, concat(finding.kind, ": ", consequences.at(static_cast<std::size_t>(finding.kind)))});
        for (const std::string& detail : finding.details) console.say("    " + detail);
    }
}

std::string summary_line(const CookResult& result, bool is_check) {
    const Summary summary = summary_of(result);
    std::vector<std::string> parts;
    const auto add = [&](std::size_t count, std::string_view noun, std::string_view what) {
        if (count != 0) parts.push_back(concat(noun.empty() ? concat(count) : counted(count, noun), ' ', what));
    };
    if (is_check) {
        add(summary.total, "stage", "checked");
        add(result.findings.size(), "output", "out of date");
        if (summary.succeeded) parts.emplace_back("all up to date");
    } else {
        add(summary.cooked, "", "cooked");
        add(summary.cached, "", summary.remote == 0 ? "cached" : concat("cached (", summary.remote, " remote)"));
        add(summary.skipped, "", "skipped");
        add(count_of(result.programs, Status::cooked), "program", "linked");
        add(summary.removed, "old output", "removed");
    }
    add(summary.failed, "", "failed");
    add(count_of(result.programs, Status::failed), "program", "not linked");
    add(count_of(result.generated, Status::failed), "generated file", "not written");
    if (parts.empty()) parts.emplace_back("nothing to cook");
    return concat(join(parts, ", "), " (", join(summary.targets, ", "), ", ",
                  static_cast<std::uint64_t>(summary.seconds * 1000), " ms)");
}

/// False if the report could not be written.
bool write_report(const CookCommand& command, const CookResult& result, Console& console) {
    const CookRequest& request = command.request;
    if (command.reports_to_stdout) return console.print(report_json(result, console, request.watch));
    if (request.report.empty() || (result.is_refused && result.diagnostics[0].file == request.report)) return true;
    const auto path = writable_path({request.report, OutputKind::report, "--report"}, result.dependencies.inputs);
    const std::string json = report_json(result, console, request.watch);
    const auto write = request.watch ? append_to_file : update_file;
    const Result<void> written = path ? write(*path, json) : path.error();
    if (!written) console.diagnose(written.error());
    return static_cast<bool>(written);
}

bool tell(const CookCommand& command, const CookResult& result, Console& console) {
    const bool is_reported = write_report(command, result, console);
    if (command.explain) print_reasons(result, console);
    for (const auto* outcomes : {&result.stages, &result.programs, &result.generated})
        print_diagnostics(*outcomes, console);
    print_findings(result, console);
    for (const Diagnostic& diagnostic : result.diagnostics) console.diagnose(diagnostic);
    console.summarize(result.is_refused ? "nothing was cooked" : summary_line(result, command.request.check),
                      result.succeeded());
    return is_reported;
}

Progress progress_on(Console& console) {
    return [&console](std::size_t done, std::size_t total) { console.show_progress(done, total); };
}

ExitStatus print_listing(const Listing& listing, Console& console) {
    print_diagnostics(listing.result.stages, console);
    for (const Diagnostic& diagnostic : listing.result.diagnostics) console.diagnose(diagnostic);
    if (listing.result.is_refused) return bad_usage;
    return console.print(listing.printed) && listing.result.succeeded() ? success : failure;
}

}  // namespace

ExitStatus run(const CookCommand& command, Console& console) {
    const CookRequest& request = command.request;
    const auto exists = [](const std::string& path) { return stamp_of(path).kind != FileKind::missing; };
    // Anything but a mistyped input may be mended while we wait.
    if (request.watch && !wants_listing(request) && std::ranges::all_of(request.inputs, exists)) {
        const auto watched = watch(request, progress_on(console),
                                   [&](const CookResult& result) { return tell(command, result, console); });
        if (!watched) console.diagnose(watched.error());
        return failure;
    }
    Equipment equipment{{request.workers, request.limits}};
    return cook_once(command, equipment, console);
}

ExitStatus cook_once(const CookCommand& command, Equipment& equipment, Console& console) {
    if (wants_listing(command.request)) return print_listing(make_listing(command.request), console);
    CookResult result = cook(command.request, equipment, progress_on(console));
    if (!command.declared_inputs.empty())
        move_to_end(result.diagnostics, undeclared_inputs(result.dependencies.files, command.declared_inputs));
    const bool is_told = tell(command, result, console);
    if (result.is_refused) return bad_usage;
    return is_told && result.succeeded() ? success : failure;
}

ExitStatus run(const CacheCommand& command, Console& console) {
    std::string folder = command.folder;
    if (folder.empty()) {
        const auto plan = make_plan({.inputs = {join_path(current_folder(), default_manifest_name)}});
        if (!plan) {
            console.diagnose(plan.error());
            console.diagnose({.message = "say which cache with --cache-dir DIR or -o OUT", .severity = Severity::note});
            return bad_usage;
        }
        folder = plan->cache_dir;
    }
    const Cache cache(folder, command.clears);
    const CacheStatistics statistics = cache.statistics();
    if (!command.clears) {
        const std::string text = concat("folder   ", printable(console.shown_path(folder)), "\nentries  ",
                                        statistics.entries, "\nsize     ", statistics.bytes >> 10, " KiB\n");
        return console.print(text) ? success : failure;
    }
    if (auto done = cache.clear(); !done) {
        console.diagnose(done.error());
        return failure;
    }
    RecordStore::remove_abandoned(Cache::own_folder_in(folder));
    console.summarize(concat("cleared ", folder, ": ", statistics.bytes >> 10, " KiB"), true);
    return success;
}

}  // namespace shaderc_cook
