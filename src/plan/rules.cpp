#include "plan/rules.hpp"

#include "compiler/entry_points.hpp"
#include "runtime/name_parts.hpp"
#include "runtime/path_strings.hpp"
#include "runtime/strings.hpp"

namespace shaderc_cook {
namespace {

GlobSet rule_patterns(const Manifest& manifest) {
    std::vector<const Glob*> globs;
    for (const Rule& rule : manifest.rules) {
        if (rule.match) globs.push_back(&rule.match->glob);
    }
    return GlobSet(std::move(globs));
}

GlobSet exclude_patterns(const Manifest& manifest) {
    std::vector<const Glob*> globs;
    globs.reserve(manifest.exclude.size());
    for (const Pattern& pattern : manifest.exclude) globs.push_back(&pattern.glob);
    return GlobSet(std::move(globs));
}

/// None if the file is not a module. Its job then says why.
std::vector<EntryPoint> entry_points_of(const std::string& path) {
    std::string head;
    std::optional<std::vector<EntryPoint>> found;
    std::ignore = read_in_pieces(path, [&](std::string_view piece) {
        found = entry_points_in(head.append(piece));
        return !found && head.size() < std::size_t{1} << 20;
    });
    return found.value_or(std::vector<EntryPoint>{});
}

/// A module takes only the options that still mean something once it is compiled, and a name only from a rule.
Families families_of_module(const std::string& path, const std::vector<const Rule*>& rules,
                            const Settings& command_line) {
    Family given;
    std::string name_template;
    for (const Rule* rule : rules) {
        given.apply(rule->settings);
        if (rule->match) name_template = rule->settings.name.value_or(name_template);
    }
    given.apply(command_line);
    const CompileOptions& options = given.options;
    const Family base{
        .options = {.target_env = options.target_env, .warnings = options.warnings, .reflect = options.reflect},
        .name_template = name_template,
        .entry = ForeignEntry{}};
    const std::vector<EntryPoint> entry_points = entry_points_of(path);
    std::map<std::string_view, int> uses;
    for (const EntryPoint& entry_point : entry_points) ++uses[entry_point.name];
    Families families;
    for (const auto& [name, stage] : entry_points) {
        const std::string infix = entry_infix(name, uses[name] > 1 ? std::optional(stage) : std::nullopt);
        Family& family = families.emplace_back(base);
        family.options.stage = stage;
        family.entry = {name, families.size() == 1 ? "" : infix};
        if (!options.reflect) break;
        if (entry_points.size() > 1 && !infix.empty()) family.variant = infix.substr(1);
    }
    return families.empty() ? Families{base} : families;
}

bool gives_stage(const Rule& rule) {
    const auto has_stage = [](const NamedVariant& variant) { return variant.settings.options.stage.has_value(); };
    return rule.match && (rule.settings.options.stage ||
                          (rule.variants && std::any_of(rule.variants->begin(), rule.variants->end(), has_stage)));
}

}  // namespace

Rules::Rules(const Manifest& manifest, const Settings& command_line)
    : manifest_(manifest),
      command_line_(command_line),
      rule_patterns_(rule_patterns(manifest)),
      exclude_patterns_(exclude_patterns(manifest)),
      can_rules_give_stages_(std::ranges::any_of(manifest.rules, gives_stage)) {}

std::string Rules::from_manifest(const std::string& path) const {
    return relative_path(path, folder_of(manifest_.path));
}

bool Rules::is_excluded(const std::string& path) {
    if (manifest_.exclude.empty()) return false;
    const std::vector<std::size_t> matching = exclude_patterns_.matching(from_manifest(path));
    used_excludes_.insert(matching.begin(), matching.end());
    return !matching.empty();
}

std::vector<const Rule*> Rules::rules_for(const std::string& path) const {
    if (manifest_.rules.empty()) return {};
    std::vector<const Rule*> rules{manifest_.rules.data()};
    if (manifest_.rules.size() == 1) return rules;
    const std::string name = from_manifest(path);
    const std::string_view short_name = short_name_of(name);
    for (const std::size_t pattern : rule_patterns_.matching(name)) rules.push_back(&manifest_.rules[pattern + 1]);
    if (short_name == name) return rules;
    for (const std::size_t pattern : rule_patterns_.matching(short_name))
        rules.push_back(&manifest_.rules[pattern + 1]);
    std::sort(rules.begin(), rules.end());
    rules.erase(std::unique(rules.begin(), rules.end()), rules.end());
    return rules;
}

bool Rules::is_stage(const std::string& path) const {
    if (stage_of_file(file_name_of(path))) return true;
    if (!can_rules_give_stages_ || !can_be_source(path)) return false;
    const std::vector<const Rule*> rules = rules_for(path);
    return std::ranges::any_of(rules, [](const Rule* rule) { return gives_stage(*rule); });
}

bool Rules::is_worth_a_look(std::string_view name) const {
    // An exclude pattern counts as used even if all that it matches is no shader, so it has to see every name.
    return stage_of_file(name) || (can_rules_give_stages_ && can_be_source(name)) ||
           used_excludes_.size() < manifest_.exclude.size();
}

Result<std::shared_ptr<const Families>> Rules::families_for(const std::string& path) {
    const std::vector<const Rule*> rules = rules_for(path);
    if (is_foreign(path)) {
        for (const Rule* rule : rules) used_rules_.insert(rule->place);
        return std::make_shared<const Families>(families_of_module(path, rules, command_line_));
    }
    if (const auto known = families_by_rules_.find(rules); known != families_by_rules_.end()) return known->second;

    Family base;
    const std::vector<NamedVariant> no_variants(1);
    const std::vector<NamedVariant>* variants = &no_variants;
    for (const Rule* rule : rules) {
        if (rule->match) used_rules_.insert(rule->place);
        base.apply(rule->settings);
        if (rule->variants) variants = rule->variants->empty() ? &no_variants : &*rule->variants;
    }
    std::set<std::string> variant_defines;
    for (const NamedVariant& variant : *variants) {
        for (const Axis& define : variant.settings.defines) variant_defines.insert(define.name);
    }
    base.variant_defines = std::make_shared<const std::set<std::string>>(std::move(variant_defines));
    Families families;
    std::size_t searched = 0;
    for (const NamedVariant& variant : *variants) {
        Family& family = families.emplace_back(base);
        family.variant = variant.name;
        family.apply(variant.settings);
        family.apply_command_line(command_line_);
        if (const auto selected = family.select_permutations(); !selected)
            return error_for(path, selected.error().message);
        searched += family.permutations ? family.permutations->size() : 0;
        if (searched > max_permutations) break;  // The plan is refused.
    }
    return families_by_rules_[rules] = std::make_shared<const Families>(std::move(families));
}

Result<void> Rules::check_every_pattern_matched() const {
    for (std::size_t i = 0; i < manifest_.exclude.size(); ++i) {
        const Pattern& pattern = manifest_.exclude[i];
        if (!used_excludes_.contains(i))
            return manifest_.error_at(pattern.place, concat('"', pattern.text, "\" matches nothing"));
    }
    for (const Rule& rule : manifest_.rules) {
        if (rule.match && !used_rules_.contains(rule.place))
            return manifest_.error_at(rule.match->place, concat('"', rule.match->text, "\" matches no shader"));
    }
    return {};
}

Diagnostic Rules::error_for(const std::string& source, const std::string& message) const {
    const std::vector<const Rule*> rules = rules_for(source);
    const auto rule = std::find_if(rules.rbegin(), rules.rend(), [](const Rule* r) {
        return r->variants || r->settings.name || !r->settings.matrix.empty() || r->settings.listed ||
               !r->settings.exclusions.empty();
    });
    return rule == rules.rend() ? Diagnostic{source, 0, message} : manifest_.error_at((*rule)->place, message);
}

std::set<std::string> Rules::include_folders() const {
    std::set<std::string> folders;
    for (const auto& [rules, families] : families_by_rules_) {
        for (const Family& family : *families) {
            const CompileOptions& options = family.options;
            if (options.warnings != Warnings::ignore)
                folders.insert(options.include_dirs.begin(), options.include_dirs.end());
        }
    }
    return folders;
}

}  // namespace shaderc_cook
