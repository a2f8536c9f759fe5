// The kinds of file that the tool writes: how each is named, recognised, verified and compared.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "runtime/name_parts.hpp"
#include "shaderc_cook/result.hpp"

namespace shaderc_cook {

enum class OutputKind : std::uint8_t {
    module,
    sidecar,
    program,
    index,
    cpp,
    depfile,
    stamp,
    report,
    listing,
    pack,
    saved_results
};

inline constexpr std::string_view default_manifest_name = "shaderc-cook.json";

inline constexpr std::string_view saved_results_magic = "shaderc-cook results\n";

struct ComparedFile;
struct Finding;

struct OutputTraits {
    std::string_view noun;    ///< With its article, as in "a module".
    std::string_view suffix;  ///< Empty where the user chooses the whole name.
    bool may_be_stream;       ///< Such as /dev/stdout.

    /// Given a file's first bytes. Damage further on does not change what a file is.
    bool (*recognises)(std::string_view head);

    /// Whether the file is intact and fits the files that it refers to. Null if only a cook can tell.
    Result<void> (*verify)(const std::string& path) = nullptr;

    /// How a file that exists differs from what a cook would write. Null if "stale" is all there is to say.
    Finding (*explain)(const ComparedFile& file, std::span<const ComparedFile> made_with) = nullptr;
};

const OutputTraits& traits_of(OutputKind kind);

/// By the name's suffix alone.
std::optional<OutputKind> kind_of_name(std::string_view path);

/// False for a name that only an output or a manifest has, which no rule can make a stage of.
inline bool can_be_source(std::string_view name) { return !name.ends_with(module_suffix) && !name.ends_with(".json"); }

/// False also if the file cannot be read.
bool starts_like(const std::string& path, OutputKind kind);

/// Only a custom: a pack may have any name, and other programs' files have this one too.
inline constexpr std::string_view pack_suffix = ".pack";

/// Whether a file that a user names is meant as a pack, however damaged.
bool names_pack(const std::string& path);

/// The sidecar that a user means by naming it or its module.
std::string sidecar_path_for(const std::string& path);

/// The module that a user means by naming it or one of its sidecars, such as "x.spv.ENTRY.reflection.json".
std::string module_path_for(const std::string& path);

}  // namespace shaderc_cook
