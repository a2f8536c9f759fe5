// What a manifest's rules and exclusions say of each file. Without a manifest they say nothing.
#pragma once

#include <map>

#include "plan/manifest.hpp"

namespace shaderc_cook {

/// One for each variant of a source.
using Families = std::vector<std::shared_ptr<const Family>>;

/// Remembers which patterns matched, since one that never does is a mistake.
class Rules {
public:
    Rules(const Manifest& manifest, const Settings& command_line);

    bool is_excluded(const std::string& path);
    [[nodiscard]] bool is_stage(const std::string& path) const;

    /// False if a file of this name, in any folder, can be passed over unseen.
    [[nodiscard]] bool is_worth_a_look(std::string_view name) const;

    /// Sources that the same rules match share the result, which lives as long as this object.
    const Families& families_for(const std::string& path);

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
    std::map<std::vector<const Rule*>, Families> families_by_rules_;
    std::set<ManifestPlace> used_rules_;
    std::set<std::size_t> used_excludes_;
};

}  // namespace shaderc_cook
