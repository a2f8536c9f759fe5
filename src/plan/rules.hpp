// What a manifest's rules and exclusions say of each file. Without a manifest they say nothing.
#pragma once

#include <map>

#include "plan/manifest.hpp"
#include "runtime/strings.hpp"

namespace shaderc_cook {

/// One for each variant of a source.
using Families = std::vector<Family>;

/// Another compiler's module, as a source.
inline bool is_foreign(std::string_view path) { return ends_with_any_case(path, module_suffix); }

/// A second name that patterns know a file by: "x.vert" for "x.vert.glsl". Otherwise the name itself.
inline std::string_view short_name_of(std::string_view name) {
    return stage_of_file(name) ? without_glsl_extension(name) : name;
}

/// Remembers which patterns matched, since one that never does is a mistake.
class Rules {
public:
    Rules(const Manifest& manifest, const Settings& command_line);

    bool is_excluded(const std::string& path);
    [[nodiscard]] bool is_stage(const std::string& path) const;

    /// False if a file of this name, in any folder, can be passed over unseen.
    [[nodiscard]] bool is_worth_a_look(std::string_view name) const;

    /// Sources that the same rules match share the result. For a module, it reads the entry points.
    Result<std::shared_ptr<const Families>> families_for(const std::string& path);

    Result<void> check_every_pattern_matched() const;

    /// Blames the last rule that multiplies or names this source, or else the source itself.
    [[nodiscard]] Diagnostic error_for(const std::string& source, const std::string& message) const;

    /// Those that the sources so far use, unless their warnings are off.
    [[nodiscard]] std::set<std::string> include_folders() const;

private:
    /// In the manifest's order, the top first.
    [[nodiscard]] std::vector<const Rule*> rules_for(const std::string& path) const;
    [[nodiscard]] std::string from_manifest(const std::string& path) const;

    const Manifest& manifest_;
    const Settings& command_line_;
    const GlobSet rule_patterns_;  ///< Of the rules after the top.
    const GlobSet exclude_patterns_;
    const bool can_rules_give_stages_;
    std::map<std::vector<const Rule*>, std::shared_ptr<const Families>> families_by_rules_;
    std::set<ManifestPlace> used_rules_;
    std::set<std::size_t> used_excludes_;
};

}  // namespace shaderc_cook
