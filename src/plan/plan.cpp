#include "plan/plan.hpp"

#include <map>
#include <set>
#include <unordered_map>
#include <unordered_set>

#include "cache/cache.hpp"
#include "codegen/embed.hpp"
#include "plan/naming.hpp"
#include "platform/folder_tree.hpp"
#include "platform/paths.hpp"
#include "shaderc_cook/sidecar.hpp"

namespace shaderc_cook {
namespace {

/// A file or folder to cook, from the command line or from the manifest's "sources".
struct Input {
    std::string path{};
    bool is_folder = false;
    std::optional<Glob> pattern{};
    Owner owner = no_owner;
    const JsonNode* node = nullptr;
};

using Families = std::vector<std::shared_ptr<const Family>>;

/// "a.inc", but not "out", ".out" or "v1.2".
bool has_extension(std::string_view path) {
    const std::string_view name = file_name_of(path);
    const std::size_t dot = name.rfind('.');
    return dot != std::string_view::npos && dot > 0 && is_identifier(name.substr(dot + 1));
}

GlobSet rule_patterns(const Manifest& manifest) {
    std::vector<const Glob*> globs;
    for (const Rule& rule : manifest.rules) {
        if (rule.match) globs.push_back(&rule.match->value);
    }
    return GlobSet(std::move(globs));
}

GlobSet exclude_patterns(const Manifest& manifest) {
    std::vector<const Glob*> globs;
    globs.reserve(manifest.exclude.size());
    for (const Placed<Glob>& pattern : manifest.exclude) globs.push_back(&pattern.value);
    return GlobSet(std::move(globs));
}

bool gives_stage(const Rule& rule) {
    const auto has_stage = [](const NamedVariant& variant) { return variant.settings.stage.has_value(); };
    return rule.match && (rule.settings.stage ||
                          (rule.variants && std::any_of(rule.variants->begin(), rule.variants->end(), has_stage)));
}

/// Its steps throw Diagnostic, or JsonMistake where the manifest is at fault.
class Planner {
public:
    Planner(const CookRequest& request, Plan& plan)
        : request_(request),
          plan_(plan),
          manifest_(plan.manifest),
          rule_patterns_(rule_patterns(manifest_)),
          exclude_patterns_(exclude_patterns(manifest_)),
          can_rules_give_stages_(std::any_of(manifest_.rules.begin(), manifest_.rules.end(), gives_stage)) {}

    void run() {
        const std::vector<Input> inputs = manifest_.document ? manifest_inputs() : command_line_inputs();
        place_outputs(inputs);
        for (const Input& input : inputs) {
            if (input.owner != no_owner) plan_.owners.push_back(input.owner);
            if (input.is_folder) {
                add_folder(input);
            } else {
                add_source(input.path, input);
            }
        }
        if (manifest_.document) plan_.owners.push_back(owner_for(manifest_.path));
        if (!request_.owner.empty()) plan_.owners.push_back(owner_for({}));
        std::sort(plan_.owners.begin(), plan_.owners.end());
        reject_idle_patterns();
        for (std::size_t source = 0; source < plan_.sources.size(); ++source) expand(source);
        plan_programs(plan_);
        refuse_collisions();
        warn_of_missing_include_folders();
    }

private:
    [[nodiscard]] Owner owner_for(const std::string& input) const {
        return digest_of(request_.owner, request_.owner.empty() ? input : std::string()).low | 1;
    }

    [[nodiscard]] std::string from_manifest(const std::string& path) const {
        return relative_path(path, folder_of(manifest_.path));
    }

    [[nodiscard]] std::vector<Input> command_line_inputs() const {
        std::vector<Input> inputs;
        for (const std::string& path : request_.inputs) {
            const FileKind kind = stamp_of(path).kind;
            if (kind == FileKind::missing) throw Diagnostic{path, 0, "no such file or folder"};
            if (is_manifest_path(path)) throw Diagnostic{path, 0, "a manifest must be the only input"};
            if (kind != FileKind::folder && kind_of_name(path) == OutputKind::module) {
                throw Diagnostic{path, 0, "this is a module, not a source; `shaderc-cook reflect` writes its sidecar"};
            }
            const bool is_owned = kind == FileKind::folder || !request_.owner.empty();
            inputs.push_back({path, kind == FileKind::folder, {}, is_owned ? owner_for(path) : no_owner});
        }
        return inputs;
    }

    [[nodiscard]] std::vector<Input> manifest_inputs() const {
        std::vector<Input> inputs;
        const std::string_view folder = folder_of(manifest_.path);
        for (const auto& [text, node] : manifest_.sources) {
            Input input{absolute_path(text, folder), false, {}, owner_for(manifest_.path), node};
            if (has_wildcard(text) && stamp_of(input.path).kind == FileKind::missing) {
                const std::string_view fixed = fixed_part_of(text);
                auto pattern = Glob::parse("./" + text.substr(fixed.size()));
                if (!pattern) node->reject(pattern.error().message);
                input.path = absolute_path(fixed, folder);
                input.pattern = std::move(*pattern);
            }
            const FileKind kind = stamp_of(input.path).kind;
            if (kind == FileKind::missing) node->reject(concat("no such file or folder: ", input.path));
            input.is_folder = kind == FileKind::folder;
            inputs.push_back(std::move(input));
        }
        return inputs;
    }

    /// The deepest folder that holds every input, unless that is the root of the file system.
    [[nodiscard]] std::string top_of(const std::vector<Input>& inputs) const {
        if (inputs.empty()) return std::string(folder_of(manifest_.path));
        const std::string_view first =
            inputs[0].is_folder ? std::string_view(inputs[0].path) : folder_of(inputs[0].path);
        std::string_view top = first;
        for (const Input& input : inputs) {
            while (!is_within(input.path, top)) top = folder_of(top);
        }
        return std::string(top == "/" ? first : top);
    }

    /// Whether `-o` names the one module rather than a folder.
    [[nodiscard]] bool is_output_a_module(const std::vector<Input>& inputs) const {
        const std::string& output = plan_.output_root;
        const FileKind kind = stamp_of(output).kind;
        if (kind == FileKind::folder) return false;
        const bool may_be_file = !manifest_.document && !request_.is_output_a_folder;
        const bool has_one_source = inputs.size() == 1 && !inputs[0].is_folder;
        if (may_be_file && kind_of_name(output) == OutputKind::module) {
            if (has_one_source) return true;
            throw Diagnostic{output, 0, "an output that ends in .spv takes exactly one source file"};
        }
        if (may_be_file && has_one_source && has_extension(output)) {
            throw Diagnostic{output, 0, "this looks like a file: end it in .spv for the module, or in / for a folder"};
        }
        if (kind == FileKind::regular || kind == FileKind::special)
            throw Diagnostic{output, 0, "the output is neither a folder nor the name of a module, which ends in .spv"};
        return false;
    }

    void place_outputs(const std::vector<Input>& inputs) {
        const auto either = [](const std::string& given, const std::string& fallback) {
            return given.empty() ? fallback : given;
        };
        plan_.output_root = either(request_.output, manifest_.output);
        plan_.is_beside_sources = plan_.output_root.empty();
        if (plan_.is_beside_sources) {
            plan_.output_root = top_of(inputs);
        } else if (is_output_a_module(inputs)) {
            only_output_ = plan_.output_root;
            plan_.output_root = std::string(folder_of(only_output_));
        }
        plan_.cache_dir =
            either(either(request_.cache_dir, manifest_.cache_dir), join_path(plan_.output_root, default_cache_name));

        // A file named only on the command line stays when a later command line leaves it out.
        const auto generated = [&](const std::string& given, std::string_view option, const std::string& in_manifest,
                                   std::string_view key) {
            return given.empty() ? GeneratedFile{in_manifest, key, owner_for(manifest_.path)}
                                 : GeneratedFile{given, option};
        };
        plan_.header = generated(request_.header, "--header", manifest_.header, "\"header\"");
        plan_.embed = generated(request_.embed, "--embed", manifest_.embed, "\"embed\"");
        plan_.codegen = merged(manifest_.codegen, request_.codegen);
    }

    bool is_excluded(const std::string& path) {
        if (manifest_.exclude.empty()) return false;
        const std::vector<std::size_t> matching = exclude_patterns_.matching(from_manifest(path));
        for (const std::size_t pattern : matching) used_excludes_.insert(manifest_.exclude[pattern].node);
        return !matching.empty();
    }

    [[nodiscard]] bool has_idle_exclude() const { return used_excludes_.size() < manifest_.exclude.size(); }

    /// In the manifest's order, the top first.
    [[nodiscard]] std::vector<const Rule*> rules_for(const std::string& path) const {
        if (manifest_.rules.empty()) return {};
        std::vector<const Rule*> rules{manifest_.rules.data()};
        if (manifest_.rules.size() == 1) return rules;
        const std::string name = from_manifest(path);
        const std::string_view short_name = stage_of_file(name) ? without_glsl_extension(name) : name;
        for (const std::size_t pattern : rule_patterns_.matching(name)) rules.push_back(&manifest_.rules[pattern + 1]);
        if (short_name == name) return rules;
        for (const std::size_t pattern : rule_patterns_.matching(short_name))
            rules.push_back(&manifest_.rules[pattern + 1]);
        std::sort(rules.begin(), rules.end());
        rules.erase(std::unique(rules.begin(), rules.end()), rules.end());
        return rules;
    }

    [[nodiscard]] bool is_stage(const std::string& path) const {
        if (stage_of_file(file_name_of(path))) return true;
        if (!can_rules_give_stages_ || !can_be_source(path)) return false;
        const std::vector<const Rule*> rules = rules_for(path);
        return std::any_of(rules.begin(), rules.end(), [](const Rule* rule) { return gives_stage(*rule); });
    }

    void add_folder(const Input& input) {
        const std::string own_cache = Cache::own_folder_in(plan_.cache_dir);
        // An exclude pattern counts as used even if all that it matches is no shader, so it has to see every name.
        const auto wants_name = [&](std::string_view name) {
            return stage_of_file(name) || (can_rules_give_stages_ && can_be_source(name)) || has_idle_exclude();
        };
        const auto tree = walk_folder(input.path, wants_name, [&](const std::string& path, bool is_folder) {
            if (is_excluded(path)) return false;
            if (is_folder) return path != own_cache;
            return is_stage(path) && (!input.pattern || input.pattern->matches(relative_path(path, input.path)));
        });
        if (!tree) throw Diagnostic(tree.error());
        if (input.pattern && tree->files.empty()) input.node->reject("the pattern matches no shader");
        plan_.source_folders.insert(plan_.source_folders.end(), tree->folders.begin(), tree->folders.end());
        for (const std::string& path : tree->files) add_source(path, input);
    }

    void add_source(const std::string& path, const Input& input) {
        if (!input.is_folder && is_excluded(path)) return;
        const std::string_view mirrored = input.is_folder ? std::string_view(input.path) : folder_of(path);
        const std::string name = relative_path(path, plan_.is_beside_sources ? plan_.output_root : mirrored);
        PlannedSource source{path, std::string(without_glsl_extension(name)), input.owner};
        if (!only_output_.empty())
            source.name = file_name_of(only_output_.substr(0, only_output_.size() - module_suffix.size()));
        const bool may_repeat = request_.inputs.size() > 1 || manifest_.sources.size() > 1;
        if (may_repeat && !seen_sources_.insert(concat(path, '\0', source.name)).second) return;

        const Families& families = families_for(rules_for(path));
        for (const auto& family : families) source.job_count += family->permutation_count();
        source.first_job = std::exchange(job_count_, job_count_ + source.job_count);
        if (job_count_ > max_permutations) {
            fail(path, concat("more than the limit of ", max_permutations, " stages in one cook: ", file_name_of(path),
                              " alone has ", source.job_count < 0xFFFFFFFF ? concat(source.job_count) : "billions of",
                              " permutations"));
        }
        source_families_.push_back(&families);
        plan_.sources.push_back(std::move(source));
    }

    const Families& families_for(const std::vector<const Rule*>& rules) {
        Families& families = families_by_rules_[rules];
        if (!families.empty()) return families;
        Family base;
        const std::vector<NamedVariant> no_variants(1);
        const std::vector<NamedVariant>* variants = &no_variants;
        for (const Rule* rule : rules) {
            if (rule->match) used_patterns_.insert(rule->match->node);
            base.apply(rule->settings);
            if (rule->variants) variants = rule->variants->empty() ? &no_variants : &*rule->variants;
        }
        std::set<std::string> variant_defines;
        for (const NamedVariant& variant : *variants) {
            for (const Axis& define : variant.settings.defines) variant_defines.insert(define.name);
        }
        base.variant_defines = std::make_shared<const std::set<std::string>>(std::move(variant_defines));
        for (const NamedVariant& variant : *variants) {
            Family family = base;
            family.variant = variant.name;
            family.apply(variant.settings);
            family.apply_command_line(request_.settings);
            families.push_back(std::make_shared<const Family>(std::move(family)));
        }
        return families;
    }

    void reject_idle_patterns() const {
        for (const auto& pattern : manifest_.exclude) {
            if (!used_excludes_.contains(pattern.node))
                pattern.node->reject(concat('"', pattern.node->text, "\" matches nothing"));
        }
        for (const Rule& rule : manifest_.rules) {
            if (!rule.match || used_patterns_.contains(rule.match->node)) continue;
            rule.match->node->reject(concat('"', rule.match->node->text, "\" matches no shader"));
        }
    }

    /// Blames the last rule that multiplies or names this source, or else the source itself.
    [[noreturn]] void fail(const std::string& source, const std::string& message) const {
        const std::vector<const Rule*> rules = rules_for(source);
        const auto rule = std::find_if(rules.rbegin(), rules.rend(), [](const Rule* r) {
            return r->variants || r->settings.name || !r->settings.matrix.empty();
        });
        if (rule != rules.rend()) (*rule)->node->reject(message);
        throw Diagnostic{source, 0, message};
    }

    void expand(std::size_t index) {
        const PlannedSource& source = plan_.sources[index];
        plan_.jobs.reserve(job_count_);
        std::unordered_set<std::string> folded_names;
        bool has_permutations = false;
        for (const auto& family : *source_families_[index]) {
            has_permutations = has_permutations || !family->variant.empty() || !family->matrix.empty();
            for (std::size_t permutation = 0; permutation < family->permutation_count(); ++permutation) {
                const auto name = module_name(source.name, *family, permutation);
                if (!name) fail(source.path, name.error().message);
                if (source.job_count > 1 && !folded_names.insert(lower_case(*name)).second) {
                    fail(source.path,
                         concat("two permutations would both be named ", *name, ", apart from letter case at most"));
                }
                plan_.jobs.push_back(
                    {index, family, permutation, only_output_.empty() ? output_path(*name) : only_output_});
            }
        }
        if (has_permutations) {
            plan_.indexes.push_back(
                {output_path(concat(source.name, permutations_suffix)), false, source.first_job, source.job_count});
        }
    }

    [[nodiscard]] std::string output_path(const std::string& name) const {
        return name.starts_with("../") ? absolute_path(name, plan_.output_root) : join_path(plan_.output_root, name);
    }

    void refuse_collisions() const {
        std::unordered_map<std::string_view, std::string_view> makers(plan_.jobs.size());
        const auto claim = [&](const std::string& output, std::string_view maker) {
            const auto [earlier, is_new] = makers.emplace(output, maker);
            if (!is_new)
                throw Diagnostic{output, 0, concat("both ", earlier->second, " and ", maker, " would write this file")};
        };
        for (const Job& job : plan_.jobs) claim(job.output, plan_.sources[job.source].path);
        for (const PlannedProgram& program : plan_.programs)
            claim(program.permutation.file, manifest_.programs[program.declaration].name);
        for (const PlannedIndex& index : plan_.indexes) {
            claim(index.output, index.lists_programs ? manifest_.programs[plan_.programs[index.first].declaration].name
                                                     : plan_.sources[plan_.jobs[index.first].source].path);
        }
        const std::vector<Destination> named = named_files();
        const InputFiles inputs = named.empty() ? InputFiles{} : named_inputs(request_);
        std::vector<std::string> targets;
        targets.reserve(named.size());  // `makers` points into them.
        for (const Destination& destination : named) {
            auto target = writable_path(destination, inputs);
            if (!target) throw Diagnostic(target.error());
            if (destination.kind != OutputKind::module && !is_stream(*target))
                claim(targets.emplace_back(std::move(*target)), destination.named_by);
        }
        for (const PlannedSource& source : plan_.sources) {
            const auto maker = makers.find(source.path);
            if (maker != makers.end())
                throw Diagnostic{source.path, 0, concat(maker->second, " would overwrite this source")};
        }
    }

    /// Those whose whole names the user gave.
    [[nodiscard]] std::vector<Destination> named_files() const {
        const std::string declarations = plan_.embed.path.empty() ? "" : embed_header_path(plan_.embed.path);
        std::vector<Destination> named{{only_output_, OutputKind::module, "-o"},
                                       {plan_.header.path, OutputKind::cpp, plan_.header.named_by},
                                       {plan_.embed.path, OutputKind::cpp, plan_.embed.named_by},
                                       {declarations, OutputKind::cpp, plan_.embed.named_by},
                                       {request_.depfile, OutputKind::depfile, "--depfile"},
                                       {request_.stamp, OutputKind::stamp, "--stamp"},
                                       {request_.report, OutputKind::report, "--report"}};
        std::erase_if(named, [](const Destination& destination) { return destination.path.empty(); });
        return named;
    }

    void warn_of_missing_include_folders() {
        std::set<std::string_view> folders;
        for (const auto& [rules, families] : families_by_rules_) {
            for (const auto& family : families) {
                const CompileOptions& options = family->options;
                if (options.warnings != Warnings::ignore)
                    folders.insert(options.include_dirs.begin(), options.include_dirs.end());
            }
        }
        for (const std::string_view folder : folders) {
            const FileKind kind = stamp_of(std::string(folder)).kind;
            if (kind == FileKind::folder || kind == FileKind::inaccessible)
                continue;  // The latter fails what needs it.
            plan_.warnings.push_back(
                {std::string(folder), 0,
                 kind == FileKind::missing ? "this include folder does not exist" : "this include folder is a file",
                 Severity::warning});
        }
    }

    const CookRequest& request_;
    Plan& plan_;
    const Manifest& manifest_;
    const GlobSet rule_patterns_;  ///< Of the rules after the top.
    const GlobSet exclude_patterns_;
    const bool can_rules_give_stages_;
    std::string only_output_;
    std::size_t job_count_ = 0;
    std::map<std::vector<const Rule*>, Families> families_by_rules_;
    std::vector<const Families*> source_families_;
    std::set<const JsonNode*> used_patterns_;
    std::set<const JsonNode*> used_excludes_;
    std::unordered_set<std::string> seen_sources_;
};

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

InputFiles named_inputs(const CookRequest& request) {
    InputFiles inputs;
    for (const auto* paths : {&request.inputs, &request.argument_files}) {
        for (const std::string& path : *paths) inputs.ids.push_back(stamp_of(path).id);
    }
    return inputs;
}

bool is_manifest_path(const std::string& path) {
    return (ends_with_any_case(path, ".json") || ends_with_any_case(path, ".jsonc")) &&
           stamp_of(path).kind != FileKind::folder;
}

std::vector<std::string> source_roots(const CookRequest& request) {
    if (request.inputs.size() != 1 || !is_manifest_path(request.inputs[0])) return request.inputs;
    std::vector<std::string> roots;
    if (const auto manifest = load_manifest(request.inputs[0])) {
        for (const auto& [text, node] : manifest->sources)
            roots.push_back(absolute_path(fixed_part_of(text), folder_of(manifest->path)));
    }
    return roots;
}

Result<Plan> make_plan(const CookRequest& request) {
    Plan plan;
    if (request.inputs.size() == 1 && is_manifest_path(request.inputs[0])) {
        auto manifest = load_manifest(request.inputs[0]);
        if (!manifest) return manifest.error();
        plan.manifest = std::move(*manifest);
    }
    try {
        Planner(request, plan).run();
    } catch (const JsonMistake& mistake) {
        return plan.manifest.document->error_at(*mistake.node, mistake.message);
    } catch (const Diagnostic& error) {
        return error;
    }
    return plan;
}

}  // namespace shaderc_cook
