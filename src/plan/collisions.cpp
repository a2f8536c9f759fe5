#include "plan/collisions.hpp"

#include <unordered_map>

#include "codegen/embed.hpp"
#include "platform/paths.hpp"
#include "runtime/strings.hpp"

namespace shaderc_cook {
namespace {

/// A path, and what to call the thing that writes it.
using Writer = std::pair<std::string_view, std::string_view>;

std::vector<Writer> planned_writers(const Plan& plan) {
    std::vector<Writer> writers;
    writers.reserve(plan.jobs.size());
    for (const Job& job : plan.jobs) {
        const PlannedSource& source = plan.sources[job.source];
        if (!job.family->entry || job.family == source.families->data()) writers.emplace_back(job.output, source.path);
    }
    for (const PlannedProgram& program : plan.programs)
        writers.emplace_back(program.permutation.file, plan.named_programs[program.named].name);
    for (const PlannedIndex& index : plan.indexes) writers.emplace_back(index.output, index.maker);
    return writers;
}

/// Those whose whole names the user gave.
std::vector<Destination> named_files(const CookRequest& request, const Plan& plan, const std::string& only_module) {
    const std::string declarations = plan.embed.path.empty() ? "" : embed_header_path(plan.embed.path);
    std::vector<Destination> named{{only_module, OutputKind::module, "-o"},
                                   {plan.header.path, OutputKind::cpp, plan.header.named_by},
                                   {plan.embed.path, OutputKind::cpp, plan.embed.named_by},
                                   {declarations, OutputKind::cpp, plan.embed.named_by},
                                   {plan.pack.path, OutputKind::pack, plan.pack.named_by},
                                   {request.depfile, OutputKind::depfile, "--depfile"},
                                   {request.stamp, OutputKind::stamp, "--stamp"},
                                   {request.report, OutputKind::report, "--report"},
                                   {request.save_results, OutputKind::saved_results, "--save-results"}};
    std::erase_if(named, [](const Destination& destination) { return destination.path.empty(); });
    return named;
}

}  // namespace

Result<void> check_destinations(const CookRequest& request, const Plan& plan, const std::string& only_module) {
    std::vector<Writer> writers = planned_writers(plan);
    const std::vector<Destination> named = named_files(request, plan, only_module);
    const InputFiles inputs = named.empty() ? InputFiles{} : named_inputs(request);
    std::vector<std::string> targets;
    targets.reserve(named.size());  // `writers` points into them.
    for (const Destination& destination : named) {
        auto target = writable_path(destination, inputs);
        if (!target) return target.error();
        if (destination.kind != OutputKind::module && !is_stream(*target))
            writers.emplace_back(targets.emplace_back(std::move(*target)), destination.named_by);
    }
    // On every system, so that what cooks on Linux also cooks, and can be checked out, where letter case is ignored.
    std::unordered_map<std::string, const Writer*> by_folded_path(writers.size());
    for (const Writer& writer : writers) {
        const auto [earlier, is_new] = by_folded_path.emplace(folded_case(writer.first), &writer);
        if (is_new) continue;
        const auto& [other_path, other] = *earlier->second;
        return Diagnostic{std::string(writer.first), 0,
                          concat("both ", other, " and ", writer.second, " would write this file",
                                 other_path == writer.first ? "" : ", apart from letter case")};
    }
    for (const PlannedSource& source : plan.sources) {
        if (can_be_source(source.path) && named.empty()) continue;  // No other output has a name like this.
        if (const auto writer = by_folded_path.find(folded_case(source.path));
            writer != by_folded_path.end() && !(is_foreign(source.path) && writer->second->second == source.path))
            return Diagnostic{source.path, 0, concat(writer->second->second, " would overwrite this source")};
    }
    return {};
}

}  // namespace shaderc_cook
