// `shaderc-cook.json`, read and checked. docs/manifest.md describes it.
//
// Some mistakes show only once the sources are known, such as a pattern that matches nothing. So each part keeps its
// place in the file.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cache/digest.hpp"
#include "codegen/options.hpp"
#include "outputs/output_kinds.hpp"
#include "plan/glob.hpp"
#include "plan/settings.hpp"
#include "shaderc_cook/link.hpp"

namespace shaderc_cook {

inline constexpr std::string_view default_cache_name = ".shaderc-cook";

/// Where a value stands in the manifest's text.
using ManifestPlace = std::uint32_t;

template <class T>
struct Placed {
    T value;
    ManifestPlace place;
};

struct Pattern {
    Glob glob;
    std::string text;
    ManifestPlace place;
};

struct NamedVariant {
    std::string name{};
    Settings settings{};
};

struct Rule {
    std::optional<Pattern> match{};  ///< Absent for the manifest's top, which applies to all.
    Settings settings{};
    std::optional<std::vector<NamedVariant>> variants{};
    ManifestPlace place = 0;
};

struct ProgramStage {
    std::string source{};   ///< A path from the manifest's folder, or a name or pattern as in a rule.
    std::string variant{};  ///< Empty for every variant.
    std::string entry{};    ///< Of a foreign module. Empty for every one.
    ManifestPlace place = 0;
};

struct ProgramDeclaration {
    std::string name{};                  ///< A template, if there is `each`.
    std::optional<ProgramStage> each{};  ///< Makes a program of each source that it matches.
    std::vector<ProgramStage> stages{};
    std::vector<std::vector<ProgramStage>> groups{};
    std::vector<Placed<BindingOverride>> bindings{};
    std::vector<Placed<SetOverride>> sets{};
    ManifestPlace place = 0;
};

struct SharedSetEntry {
    struct Members {
        std::string pattern;  ///< Over programs' names.
        std::uint32_t set;
        ManifestPlace place;
    };

    SetOverride layout{};                           ///< Its `set` is for when there are no `members`.
    std::optional<std::vector<Members>> members{};  ///< Absent for all programs.
    bool shares_push_constants = true;
    ManifestPlace place = 0;
};

struct Manifest {
    std::string path{};  ///< Empty when the inputs are files and folders.
    std::string bytes{};
    Digest digest{};                        ///< Of those, and of `list_files`.
    std::vector<std::string> list_files{};  ///< That "permutations" names.

    std::vector<Placed<std::string>> sources{};  ///< As written, with forward slashes.
    std::vector<Pattern> exclude{};
    std::vector<Rule> rules{};  ///< The top comes first.
    std::vector<ProgramDeclaration> programs{};
    std::vector<Placed<BindingOverride>> bindings{};
    std::vector<Placed<SetOverride>> sets{};
    std::vector<SharedSetEntry> shared_sets{};

    std::string output{};  ///< These five are absolute, or empty.
    std::string cache_dir{};
    std::string header{};
    std::string embed{};
    std::string pack{};
    CodegenOptions codegen{};

    [[nodiscard]] bool is_given() const { return !path.empty(); }

    /// An error with the line, and the way to the value, such as "rules[2].match". It parses the text again.
    [[nodiscard]] Diagnostic error_at(ManifestPlace place, std::string_view message) const;
};

Result<Manifest> load_manifest(const std::string& path);

/// `path` is where its paths count from, and labels errors.
Result<Manifest> parse_manifest(std::string_view bytes, const std::string& path);

}  // namespace shaderc_cook
