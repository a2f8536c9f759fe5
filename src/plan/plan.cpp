#include "plan/plan.hpp"

#include <unordered_set>

#include "cache/cache.hpp"
#include "codegen/embed.hpp"
#include "plan/collisions.hpp"
#include "plan/naming.hpp"
#include "plan/plan_programs.hpp"
#include "plan/rules.hpp"
#include "platform/folder_tree.hpp"
#include "platform/paths.hpp"
#include "runtime/diagnostics.hpp"
#include "shaderc_cook/sidecar.hpp"

namespace shaderc_cook {
namespace {

/// What the request and the manifest say by themselves, before any source is looked for.
Plan plan_without_jobs(const CookRequest& request, Manifest manifest, const std::vector<Input>& inputs,
                       const Placement& placement) {
    Plan plan{.output_root = placement.root, .is_beside_sources = placement.is_beside_sources};
    plan.cache_dir = request.cache_dir.empty() ? manifest.cache_dir : request.cache_dir;
    if (plan.cache_dir.empty()) plan.cache_dir = join_path(plan.output_root, default_cache_name);

    const Owner of_manifest = owner_for(request, manifest.path);
    for (const Input& input : inputs) {
        if (input.owner != no_owner) plan.owners.push_back(input.owner);
    }
    if (manifest.is_given() || !request.owner.empty()) plan.owners.push_back(of_manifest);
    std::sort(plan.owners.begin(), plan.owners.end());

    // A file named only on the command line has no owner, and so stays when a later command line leaves it out.
    plan.header = request.header.empty() ? GeneratedFile{manifest.header, "\"header\"", of_manifest}
                                         : GeneratedFile{request.header, "--header"};
    plan.embed = request.embed.empty() ? GeneratedFile{manifest.embed, "\"embed\"", of_manifest}
                                       : GeneratedFile{request.embed, "--embed"};
    plan.codegen = merged(manifest.codegen, request.codegen);
    plan.manifest = std::move(manifest);
    return plan;
}

Result<FolderTree> sources_in(const Input& input, const Plan& plan, Rules& rules) {
    if (!input.is_folder) return rules.is_excluded(input.path) ? FolderTree{} : FolderTree{{input.path}};
    const std::string own_cache = Cache::own_folder_in(plan.cache_dir);
    const auto wants_name = [&](std::string_view name) { return rules.is_worth_a_look(name); };
    auto tree = walk_folder(input.path, wants_name, [&](const std::string& path, bool is_folder) {
        if (rules.is_excluded(path)) return false;
        if (is_folder) return path != own_cache;
        return rules.is_stage(path) && (!input.pattern || input.pattern->matches(relative_path(path, input.path)));
    });
    if (tree && input.pattern && tree->files.empty())
        return plan.manifest.error_at(input.place, "the pattern matches no shader");
    return tree;
}

std::string name_of_source(const std::string& path, const Input& input, const Placement& placement) {
    if (const std::string_view module = file_name_of(placement.only_module); !module.empty())
        return std::string(module.substr(0, module.size() - module_suffix.size()));
    const std::string_view mirrored = input.is_folder ? std::string_view(input.path) : folder_of(path);
    return std::string(
        without_glsl_extension(relative_path(path, placement.is_beside_sources ? placement.root : mirrored)));
}

struct FoundSources {
    std::vector<PlannedSource> sources{};
    std::vector<const Families*> families{};  ///< By source.
    std::vector<std::string> folders{};
    std::size_t job_count = 0;
};

/// Counts the jobs without making them, so that too many are refused at once.
Result<FoundSources> find_sources(const std::vector<Input>& inputs, const Plan& plan, const Placement& placement,
                                  Rules& rules) {
    FoundSources found;
    std::unordered_set<std::string> seen;
    for (const Input& input : inputs) {
        auto tree = sources_in(input, plan, rules);
        if (!tree) return tree.error();
        move_to_end(found.folders, std::move(tree->folders));
        for (const std::string& path : tree->files) {
            PlannedSource source{path, name_of_source(path, input, placement), input.owner, found.job_count};
            if (inputs.size() > 1 && !seen.insert(concat(path, '\0', source.name)).second) continue;
            const Families& families = rules.families_for(path);
            for (const auto& family : families) source.job_count += family->permutation_count();
            found.job_count += source.job_count;
            if (found.job_count > max_permutations) {
                return rules.error_for(
                    path,
                    concat("more than the limit of ", max_permutations, " stages in one cook: ", file_name_of(path),
                           " alone has ", source.job_count < 0xFFFFFFFF ? concat(source.job_count) : "billions of",
                           " permutations"));
            }
            found.families.push_back(&families);
            found.sources.push_back(std::move(source));
        }
    }
    return found;
}

std::string output_path(const std::string& name, const Placement& placement) {
    return name.starts_with("../") ? absolute_path(name, placement.root) : join_path(placement.root, name);
}

Result<std::vector<Job>> jobs_for(const FoundSources& found, const Placement& placement, const Rules& rules) {
    std::vector<Job> jobs;
    jobs.reserve(found.job_count);
    for (std::size_t index = 0; index < found.sources.size(); ++index) {
        const PlannedSource& source = found.sources[index];
        std::unordered_set<std::string> folded_names;
        for (const auto& family : *found.families[index]) {
            for (std::size_t permutation = 0; permutation < family->permutation_count(); ++permutation) {
                const auto name = module_name(source.name, *family, permutation);
                if (!name) return rules.error_for(source.path, name.error().message);
                if (source.job_count > 1 && !folded_names.insert(lower_case(*name)).second) {
                    return rules.error_for(source.path, concat("two permutations would both be named ", *name,
                                                               ", apart from letter case at most"));
                }
                jobs.push_back({index, family, permutation,
                                placement.only_module.empty() ? output_path(*name, placement) : placement.only_module});
            }
        }
    }
    return jobs;
}

std::vector<PlannedIndex> indexes_for(const FoundSources& found, const Placement& placement) {
    const auto permutes = [](const auto& family) { return !family->variant.empty() || !family->matrix.empty(); };
    std::vector<PlannedIndex> indexes;
    for (std::size_t index = 0; index < found.sources.size(); ++index) {
        const PlannedSource& source = found.sources[index];
        if (std::none_of(found.families[index]->begin(), found.families[index]->end(), permutes)) continue;
        indexes.push_back({output_path(concat(source.name, permutations_suffix), placement), false, source.first_job,
                           source.job_count});
    }
    return indexes;
}

std::vector<Diagnostic> warnings_for_include_folders(const std::set<std::string>& folders) {
    std::vector<Diagnostic> warnings;
    for (const std::string& folder : folders) {
        const FileKind kind = stamp_of(folder).kind;
        if (kind == FileKind::folder || kind == FileKind::inaccessible) continue;  // The latter fails what needs it.
        warnings.push_back(
            {folder, 0,
             kind == FileKind::missing ? "this include folder does not exist" : "this include folder is a file",
             Severity::warning});
    }
    return warnings;
}

}  // namespace

std::vector<Destination> Job::outputs() const {
    std::vector<Destination> files;
    files.reserve(2);
    files.push_back({output, OutputKind::module, family->name_template.empty() ? "" : "\"name\""});
    if (family->options.reflect) files.push_back({concat(output, sidecar_suffix), OutputKind::sidecar});
    return files;
}

StageRequest Plan::request_for(const Job& job) const {
    StageRequest request{sources[job.source].path, job.family->options};
    for (const Define& choice : job.family->choices(job.permutation)) request.options.define(choice.name, choice.value);
    return request;
}

std::vector<std::string> Plan::all_outputs() const {
    std::vector<std::string> paths;
    for (const Job& job : jobs) {
        for (Destination& output : job.outputs()) paths.push_back(std::move(output.path));
    }
    for (const PlannedProgram& program : programs) paths.push_back(program.permutation.file);
    for (const PlannedIndex& index : indexes) paths.push_back(index.output);
    if (!header.path.empty()) paths.push_back(header.path);
    if (!embed.path.empty()) paths.insert(paths.end(), {embed.path, embed_header_path(embed.path)});
    return paths;
}

Digest Plan::digest() const {
    std::string bytes = encoded(manifest.digest);
    for (const PlannedSource& source : sources) encode(bytes, source.path);
    return digest_of_bytes(bytes);
}

OutputPlan Plan::output_plan(bool is_folder_shared) const {
    OutputPlan outputs{
        output_root, is_beside_sources, is_folder_shared, owners, source_folders, {}, [this] { return all_outputs(); }};
    for (const Job& job : jobs) {
        if (!job.family->options.reflect) outputs.bare_modules.push_back(job.output);
    }
    return outputs;
}

Result<Plan> make_plan(const CookRequest& request) {
    auto manifest = manifest_of(request);
    if (!manifest) return manifest.error();
    const auto inputs = inputs_of(request, *manifest);
    if (!inputs) return inputs.error();
    const auto placement = place_outputs(request, *manifest, *inputs);
    if (!placement) return placement.error();
    Plan plan = plan_without_jobs(request, std::move(*manifest), *inputs, *placement);

    Rules rules(plan.manifest, request.settings);
    auto found = find_sources(*inputs, plan, *placement, rules);
    if (!found) return found.error();
    if (const auto checked = rules.check_every_pattern_matched(); !checked) return checked.error();
    auto jobs = jobs_for(*found, *placement, rules);
    if (!jobs) return jobs.error();
    plan.jobs = std::move(*jobs);
    plan.indexes = indexes_for(*found, *placement);
    plan.sources = std::move(found->sources);
    plan.source_folders = std::move(found->folders);
    plan.warnings = warnings_for_include_folders(rules.include_folders());
    if (plan.jobs.empty()) {
        plan.warnings.push_back(
            {request.inputs.empty() ? "" : request.inputs[0], 0, "no shaders found", Severity::warning});
    }

    auto programs = plan_programs(plan);
    if (!programs) return programs.error();
    plan.programs = std::move(programs->programs);
    move_to_end(plan.indexes, std::move(programs->indexes));
    if (const auto checked = check_destinations(request, plan, placement->only_module); !checked)
        return checked.error();
    return plan;
}

}  // namespace shaderc_cook
