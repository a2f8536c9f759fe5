#include "cook/plan.hpp"

#include <map>
#include <set>
#include <unordered_map>
#include <unordered_set>

#include "codegen/embed.hpp"
#include "cook/naming.hpp"
#include "cook/sources.hpp"
#include "platform/paths.hpp"
#include "runtime/bindings.hpp"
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

bool is_output_name(std::string_view path) { return path.ends_with(".spv") || path.ends_with(".json"); }

bool gives_stage(const Rule& rule) {
    const auto has_stage = [](const NamedVariant& variant) { return variant.settings.stage.has_value(); };
    return rule.settings.stage ||
           (rule.variants && std::any_of(rule.variants->begin(), rule.variants->end(), has_stage));
}

/// Its steps throw Diagnostic, or JsonMistake where the manifest is at fault.
class Planner {
public:
    Planner(const CookRequest& request, Plan& plan) : request_(request), plan_(plan), manifest_(plan.manifest) {}

    void run() {
        const std::vector<Input> inputs = manifest_.document ? manifest_inputs() : command_line_inputs();
        place_outputs(inputs);
        for (const Input& input : inputs) {
            if (input.owner != no_owner) add_unique(plan_.owners, input.owner);
            input.is_folder ? add_folder(input) : add_source(input.path, input);
        }
        if (manifest_.document) add_unique(plan_.owners, owner_for(manifest_.path));
        if (!request_.owner.empty()) add_unique(plan_.owners, owner_for({}));
        reject_idle_patterns();
        for (std::size_t source = 0; source < plan_.sources.size(); ++source) expand(source);
        plan_programs(plan_);
        refuse_collisions();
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
            if (kind != FileKind::folder && path.ends_with(".spv")) {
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

    void place_outputs(const std::vector<Input>& inputs) {
        const auto either = [](const std::string& given, const std::string& fallback) {
            return given.empty() ? fallback : given;
        };
        plan_.output_root = either(request_.output, manifest_.output);
        plan_.is_beside_sources = plan_.output_root.empty();
        if (plan_.is_beside_sources) {
            plan_.output_root = top_of(inputs);
        } else if (!manifest_.document && plan_.output_root.ends_with(".spv") &&
                   stamp_of(plan_.output_root).kind != FileKind::folder) {
            if (inputs.size() != 1 || inputs[0].is_folder) {
                throw Diagnostic{plan_.output_root, 0, "an output that ends in .spv takes exactly one source file"};
            }
            only_output_ = plan_.output_root;
            plan_.output_root = std::string(folder_of(only_output_));
        }
        plan_.cache_dir =
            either(either(request_.cache_dir, manifest_.cache_dir), join_path(plan_.output_root, default_cache_name));

        // A file named only on the command line stays when a later command line leaves it out.
        const auto generated = [&](const std::string& given, const std::string& in_manifest) {
            return GeneratedFile{either(given, in_manifest), given.empty() ? owner_for(manifest_.path) : no_owner};
        };
        plan_.header = generated(request_.header, manifest_.header);
        plan_.embed = generated(request_.embed, manifest_.embed);
        plan_.codegen = merged(manifest_.codegen, request_.codegen);
    }

    bool is_excluded(const std::string& path) {
        bool excluded = false;
        for (const auto& [pattern, node] : manifest_.exclude) {
            if (!pattern.matches(from_manifest(path))) continue;
            used_patterns_.insert(node);
            excluded = true;
        }
        return excluded;
    }

    [[nodiscard]] std::vector<const Rule*> rules_for(const std::string& path) const {
        std::vector<const Rule*> rules;
        const std::string name = manifest_.rules.size() > 1 ? from_manifest(path) : "";
        const std::string_view short_name = stage_of_file(name) ? without_glsl_extension(name) : name;
        for (const Rule& rule : manifest_.rules) {
            if (!rule.match || rule.match->value.matches(name) ||
                (short_name != name && rule.match->value.matches(short_name))) {
                rules.push_back(&rule);
            }
        }
        return rules;
    }

    [[nodiscard]] bool is_stage(const std::string& path) const {
        if (stage_of_file(file_name_of(path))) return true;
        if (is_output_name(path)) return false;
        const std::vector<const Rule*> rules = rules_for(path);
        return std::any_of(rules.begin(), rules.end(),
                           [](const Rule* rule) { return rule->match && gives_stage(*rule); });
    }

    void add_folder(const Input& input) {
        const auto tree = walk_folder(input.path, [&](const std::string& path, bool is_folder) {
            if (is_excluded(path)) return false;
            if (is_folder) return path != plan_.cache_dir;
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
        if (!only_output_.empty()) source.name = file_name_of(only_output_.substr(0, only_output_.size() - 4));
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
        std::vector<NamedVariant> variants;
        for (const Rule* rule : rules) {
            if (rule->match) used_patterns_.insert(rule->match->node);
            base.apply(rule->settings);
            if (rule->variants) variants = *rule->variants;
        }
        for (const NamedVariant& variant : variants) {
            for (const Axis& define : variant.settings.defines) add_unique(base.variant_defines, define.name);
        }
        if (variants.empty()) variants.emplace_back();
        for (const NamedVariant& variant : variants) {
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
            if (!used_patterns_.contains(pattern.node))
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
                plan_.jobs.push_back({index, family, permutation, output_path(*name)});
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
        const std::string declarations = plan_.embed.path.empty() ? "" : embed_header_path(plan_.embed.path);
        for (const auto& [path, option] : {std::pair<const std::string*, const char*>{&plan_.header.path, "--header"},
                                           {&plan_.embed.path, "--embed"},
                                           {&declarations, "--embed"},
                                           {&request_.depfile, "--depfile"},
                                           {&request_.stamp, "--stamp"},
                                           {&request_.report, "--report"}}) {
            if (path->empty() || stamp_of(*path).kind == FileKind::special) continue;
            claim(*path, option);
            const std::string target = resolve_links(*path);
            if (stage_of_file(target) || target.ends_with(sidecar_suffix) ||
                (manifest_.document && target == resolve_links(manifest_.path))) {
                throw Diagnostic{*path, 0, concat(option, " would overwrite a source, a sidecar or the manifest")};
            }
        }
        for (const PlannedSource& source : plan_.sources) {
            const auto maker = makers.find(source.path);
            if (maker != makers.end())
                throw Diagnostic{source.path, 0, concat(maker->second, " would overwrite this source")};
        }
    }

    const CookRequest& request_;
    Plan& plan_;
    const Manifest& manifest_;
    std::string only_output_;
    std::size_t job_count_ = 0;
    std::map<std::vector<const Rule*>, Families> families_by_rules_;
    std::vector<const Families*> source_families_;
    std::set<const JsonNode*> used_patterns_;
    std::unordered_set<std::string> seen_sources_;
};

}  // namespace

std::vector<std::string> Job::outputs() const {
    std::vector<std::string> paths;
    paths.reserve(2);
    paths.push_back(output);
    if (family->options.reflect) paths.push_back(concat(output, sidecar_suffix));
    return paths;
}

StageRequest Plan::request_for(const Job& job) const {
    StageRequest request{sources[job.source].path, job.family->options};
    for (const Define& choice : job.family->choices(job.permutation)) request.options.define(choice.name, choice.value);
    return request;
}

std::vector<std::string> Plan::all_outputs() const {
    std::vector<std::string> paths;
    for (const Job& job : jobs) {
        for (std::string& path : job.outputs()) paths.push_back(std::move(path));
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
