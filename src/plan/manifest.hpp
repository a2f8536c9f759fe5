// `shaderc-cook.json`, read and checked. docs/manifest.md describes it.
//
// Some mistakes show only once the sources are known, such as a pattern that matches nothing. So each part keeps the
// JSON node that it came from, for planning to reject.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "cache/digest.hpp"
#include "codegen/options.hpp"
#include "plan/glob.hpp"
#include "plan/settings.hpp"
#include "runtime/json_tree.hpp"
#include "shaderc_cook/link.hpp"

namespace shaderc_cook {

inline constexpr std::string_view default_manifest_name = "shaderc-cook.json";
inline constexpr std::string_view default_cache_name = ".shaderc-cook";

template <class T>
struct Placed {
    T value;
    const JsonNode* node;
};

struct NamedVariant {
    std::string name{};
    Settings settings{};
};

struct Rule {
    std::optional<Placed<Glob>> match{};  ///< Absent for the manifest's top, which applies to all.
    Settings settings{};
    std::optional<std::vector<NamedVariant>> variants{};
    const JsonNode* node = nullptr;
};

struct ProgramStage {
    std::string source{};   ///< Absolute.
    std::string variant{};  ///< Empty for every variant.
    const JsonNode* node = nullptr;
};

struct ProgramDeclaration {
    std::string name{};
    std::vector<ProgramStage> stages{};
    std::vector<Placed<BindingOverride>> bindings{};
    std::vector<std::size_t> shared_sets{};  ///< Positions in `Manifest::shared_sets`.

    /// Programs that share sets, directly or through others, need equal push constant ranges. They have one number
    /// here.
    std::size_t circle = 0;
    const JsonNode* node = nullptr;
};

struct Manifest {
    std::shared_ptr<const JsonDocument> document{};
    std::string path{};
    Digest digest{};  ///< Of its bytes.

    std::vector<Placed<std::string>> sources{};  ///< As written, with forward slashes.
    std::vector<Placed<Glob>> exclude{};
    std::vector<Rule> rules{};  ///< The top comes first.
    std::vector<ProgramDeclaration> programs{};
    std::vector<Placed<BindingOverride>> bindings{};
    std::vector<std::uint32_t> shared_sets{};  ///< The set number of each group of programs that shares one.

    std::string output{};  ///< These four are absolute, or empty.
    std::string cache_dir{};
    std::string header{};
    std::string embed{};
    CodegenOptions codegen{};
};

Result<Manifest> load_manifest(const std::string& path);

/// `path` is where its paths count from, and labels errors.
Result<Manifest> parse_manifest(std::string_view bytes, const std::string& path);

}  // namespace shaderc_cook
