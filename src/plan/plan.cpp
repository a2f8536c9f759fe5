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
    if (request.has_no_cache) plan.cache_dir.clear();

    const Owner of_manifest = owner_for(request, manifest.path);
    for (const Input& input : inputs) {
        if (input.owner != no_owner) plan.owners.push_back(input.owner);
    }
    if (manifest.is_given() || !request.owner.empty()) plan.owners.push_back(of_manifest);
    std::sort(plan.owners.begin(), plan.owners.end());

    if (request.skips_manifests_files) manifest.header = manifest.embed = manifest.pack = "";
    // A file named only on the command line has no owner, and so stays when a later command line leaves it out.
    plan.header = request.header.empty() ? GeneratedFile{manifest.header, "\"header\"", of_manifest}
                                         : GeneratedFile{request.header, "--header"};
    plan.embed = request.embed.empty() ? GeneratedFile{manifest.embed, "\"embed\"", of_manifest}
                                       : GeneratedFile{request.embed, "--embed"};
    plan.pack = request.pack.empty() ? GeneratedFile{manifest.pack, "\"pack\"", of_manifest}
                                     : GeneratedFile{request.pack, "--pack"};
    plan.codegen = merged(manifest.codegen, request.codegen);
    plan.has_defines_from_command_line = !request.settings.defines.empty();
    plan.manifest = std::move(manifest);
    return plan;
}

Result<FolderTree> sources_in(const Input& input, const Plan& plan, Rules& rules) {
    if (!input.is_folder) return rules.is_excluded(input.path) ? FolderTree{} : FolderTree{{input.path}};
    const std::string own_cache = Cache::own_folder_in(plan.cache_dir);
    const auto is_module = [&](std::string_view name) { return input.takes_modules && is_foreign(name); };
    const auto wants_name = [&](std::string_view name) { return rules.is_worth_a_look(name) || is_module(name); };
    auto tree = walk_folder(input.path, wants_name, [&](const std::string& path, bool is_folder) {
        if (rules.is_excluded(path)) return false;
        const bool holds_our_modules = input.takes_modules && !plan.is_beside_sources && path == plan.output_root;
        if (is_folder) return path != own_cache && !holds_our_modules;
        return (rules.is_stage(path) || is_module(path)) &&
               (!input.pattern || input.pattern->matches(relative_path(path, input.path)));
    });
    if (tree && input.pattern && tree->files.empty())
        return plan.manifest.error_at(input.place, "the pattern matches no shader");
    return tree;
}

std::string name_of_source(const std::string& path, const Input& input, const Placement& placement) {
    if (const std::string_view module = file_name_of(placement.only_module); !module.empty())
        return std::string(module.substr(0, module.size() - module_suffix.size()));
    const std::string_view mirrored = input.is_folder ? std::string_view(input.path) : folder_of(path);
    const std::string name = relative_path(path, placement.is_beside_sources ? placement.root : mirrored);
    return is_foreign(name) ? name.substr(0, name.size() - module_suffix.size())
                            : std::string(without_glsl_extension(name));
}

struct FoundSources {
    std::vector<PlannedSource> sources{};
    std::vector<std::string> folders{};
    std::size_t job_count = 0;
};

/// A search stops just past the limit, and a product saturates.
std::string count_for_message(const PlannedSource& source) {
    if (source.families->back().permutations) return concat("at least ", source.job_count);
    return source.job_count < 0xFFFFFFFF ? concat(source.job_count) : "billions of";
}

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
            auto families = rules.families_for(path);
            if (!families) return families.error();
            source.families = std::move(*families);
            for (const Family& family : *source.families) source.job_count += family.permutation_count();
            found.job_count += source.job_count;
            if (found.job_count > max_permutations) {
                return rules.error_for(path, concat("more than the limit of ", max_permutations,
                                                    " stages in one cook: ", file_name_of(path), " alone has ",
                                                    count_for_message(source), " permutations"));
            }
            found.sources.push_back(std::move(source));
        }
    }
    return found;
}

std::string output_path(const std::string& name, const Placement& placement) {
    return name.starts_with("../") ? absolute_path(name, placement.root) : join_path(placement.root, name);
}

/// Its entry points share one copy of the module, or none if that would land on the source.
Result<void> mark_module_writer(Job& job, const PlannedSource& source) {
    const bool is_in_place = folded_case(job.output) == folded_case(source.path);
    if (is_in_place) job.output = source.path;
    job.writes_module = !is_in_place && job.family == source.families->data();
    if (job.writes_module || job.family->options.reflect) return {};
    return Diagnostic{source.path, 0,
                      "with no output folder and no reflection, there is nothing to make of this module"};
}

Result<void> add_jobs(std::vector<Job>& jobs, const PlannedSource& source, std::size_t index,
                      const Placement& placement, const Rules& rules) {
    std::unordered_set<std::string> folded_names;
    for (const Family& family : *source.families) {
        for (std::size_t permutation = 0; permutation < family.permutation_count(); ++permutation) {
            const auto name = module_name(source.name, family, permutation);
            if (!name) return rules.error_for(source.path, name.error().message);
            Job& job = jobs.emplace_back(
                Job{index, &family, permutation,
                    placement.only_module.empty() ? output_path(*name, placement) : placement.only_module});
            if (family.entry) {
                if (auto marked = mark_module_writer(job, source); !marked) return marked;
            } else if (source.job_count > 1 && !folded_names.insert(lower_case(*name)).second) {
                return rules.error_for(source.path, concat("two permutations would both be named ", *name,
                                                           ", apart from letter case at most"));
            }
        }
    }
    return {};
}

std::vector<PlannedIndex> indexes_for(const FoundSources& found, const Placement& placement) {
    const auto permutes = [](const Family& family) {
        return !family.entry && (!family.variant.empty() || !family.matrix.empty() || family.listed);
    };
    std::vector<PlannedIndex> indexes;
    for (const PlannedSource& source : found.sources) {
        if (std::none_of(source.families->begin(), source.families->end(), permutes)) continue;
        indexes.push_back({output_path(concat(source.name, permutations_suffix), placement), false, source.first_job,
                           source.job_count, source.path});
    }
    return indexes;
}

/// Otherwise the next cook would take that output for a source.
Result<void> check_patterns_miss_outputs(const std::vector<Input>& inputs, const Plan& plan, Rules& rules) {
    for (const Input& input : inputs) {
        const bool skips_outputs = !plan.is_beside_sources && !is_within(input.path, plan.output_root);
        if (!input.takes_modules || skips_outputs) continue;
        for (const Job& job : plan.jobs) {
            if (!job.writes_module || !is_within(job.output, input.path) ||
                !input.pattern->matches(relative_path(job.output, input.path)) || rules.is_excluded(job.output))
                continue;
            return plan.manifest.error_at(input.place,
                                          concat("the pattern also matches ", job.output,
                                                 ", which this cook writes; narrow it, or give another \"output\""));
        }
    }
    return {};
}

std::vector<Diagnostic> warnings_for_sources(const CookRequest& request, const std::vector<Input>& inputs,
                                             const Plan& plan) {
    std::vector<Diagnostic> warnings;
    for (const Input& input : plan.manifest.is_given() ? std::span<const Input>{} : inputs) {
        const std::string manifest = input.is_folder ? join_path(input.path, default_manifest_name) : "";
        if (manifest.empty() || stamp_of(manifest).kind != FileKind::regular) continue;
        warnings.push_back({manifest, 0,
                            "this manifest was not read, since its folder was named; name the file to use it",
                            Severity::note});
    }
    for (const PlannedSource& source : plan.sources) {
        if (source.job_count == 0 && source.families->front().options.warnings != Warnings::ignore)
            warnings.push_back({source.path, 0,
                                concat("no permutation of this source is left to cook",
                                       plan.has_defines_from_command_line ? "; -D narrows its axes too" : ""),
                                Severity::warning});
    }
    if (plan.sources.empty())
        warnings.push_back({request.inputs.empty() ? "" : request.inputs[0], 0,
                            concat("no shaders found; for HLSL or Slang, ", foreign_route), Severity::warning});
    return warnings;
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
    if (writes_module) files.push_back({output, OutputKind::module, family->name_template.empty() ? "" : "\"name\""});
    if (family->options.reflect)
        files.push_back(
            {concat(output, family->entry ? family->entry->infix : "", sidecar_suffix), OutputKind::sidecar});
    return files;
}

StageRequest Plan::request_for(const Job& job) const {
    StageRequest request{sources[job.source].path, job.family->options};
    if (job.family->entry) request.entry_point = job.family->entry->name;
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
    if (!pack.path.empty()) paths.push_back(pack.path);
    if (!header.path.empty()) paths.push_back(header.path);
    if (!embed.path.empty()) paths.insert(paths.end(), {embed.path, embed_header_path(embed.path)});
    return paths;
}

Digest Plan::digest() const {
    std::string bytes = encoded(manifest.digest);
    for (const PlannedSource& source : sources) {
        encode(bytes, source.path);
        for (const Family& family : *source.families) {
            if (family.entry) append(bytes, encoded(family.entry->name), encoded(family.options.stage));
        }
    }
    return digest_of_bytes(bytes);
}

OutputPlan Plan::output_plan(bool is_folder_shared) const {
    std::set<std::string> source_modules;
    for (const PlannedSource& source : sources) {
        if (is_foreign(source.path) && is_within(source.path, output_root)) source_modules.insert(source.path);
    }
    const auto all_paths = [this, source_modules] {
        std::vector<std::string> paths = all_outputs();
        paths.insert(paths.end(), source_modules.begin(), source_modules.end());
        return paths;
    };
    OutputPlan outputs{output_root, is_beside_sources, is_folder_shared, owners, source_folders,
                       {},          all_paths,         source_modules};
    for (const Job& job : jobs) {
        if (!job.family->options.reflect) outputs.bare_modules.push_back(job.output);
    }
    return outputs;
}

Result<Plan> make_plan(const CookRequest& request, const std::function<void(const Plan&)>& on_placed) {
    auto manifest = manifest_of(request);
    if (!manifest) return manifest.error();
    const auto inputs = inputs_of(request, *manifest);
    if (!inputs) return inputs.error();
    const auto placement = place_outputs(request, *manifest, *inputs);
    if (!placement) return placement.error();
    Plan plan = plan_without_jobs(request, std::move(*manifest), *inputs, *placement);
    if (on_placed) on_placed(plan);

    Rules rules(plan.manifest, request.settings);
    auto found = find_sources(*inputs, plan, *placement, rules);
    if (!found) return found.error();
    if (const auto checked = rules.check_every_pattern_matched(); !checked) return checked.error();
    plan.jobs.reserve(found->job_count);
    for (std::size_t index = 0; index < found->sources.size(); ++index) {
        if (const auto added = add_jobs(plan.jobs, found->sources[index], index, *placement, rules); !added)
            return added.error();
    }
    if (const auto checked = check_patterns_miss_outputs(*inputs, plan, rules); !checked) return checked.error();
    plan.seeks_modules = std::any_of(inputs->begin(), inputs->end(), std::mem_fn(&Input::takes_modules));
    plan.indexes = indexes_for(*found, *placement);
    plan.sources = std::move(found->sources);
    plan.source_folders = std::move(found->folders);
    plan.warnings = warnings_for_include_folders(rules.include_folders());
    move_to_end(plan.warnings, warnings_for_sources(request, *inputs, plan));

    auto programs = plan_programs(plan);
    if (!programs) return programs.error();
    plan.named_programs = std::move(programs->named);
    plan.programs = std::move(programs->programs);
    move_to_end(plan.indexes, std::move(programs->indexes));
    if (const auto checked = check_destinations(request, plan, placement->only_module); !checked)
        return checked.error();
    return plan;
}

}  // namespace shaderc_cook
