// What the user asked for. Paths are absolute, and empty where not given.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "cache/remote_settings.hpp"
#include "codegen/options.hpp"
#include "plan/settings.hpp"
#include "workers/limits.hpp"

namespace shaderc_cook {

struct Shard {
    std::uint32_t index = 1;  ///< From 1.
    std::uint32_t count = 1;
};

enum class WordFormat : std::uint8_t { bin, c, num };

template <>
inline constexpr auto enum_names<WordFormat> = name_list("bin", "c", "num");

/// glslc's flags for what to write. docs/glslc.md describes them.
struct GlslcFlags {
    bool compiles_only = false;  ///< -c
    bool preprocesses = false;   ///< -E
    bool disassembles = false;   ///< -S
    bool lists_rules = false;    ///< -M
    bool writes_rules = false;   ///< -MD
    std::string rule_file{};     ///< -MF
    std::string rule_target{};   ///< -MT
    std::optional<WordFormat> format{};
    std::string spelled_output{};  ///< -o as it was typed, which may be "-".
    std::string base_folder{};     ///< As for `shown_from`.

    [[nodiscard]] bool is_in_use() const { return compiles_only || writes_rules || format; }
};

struct CookRequest {
    std::vector<std::string> inputs{};  ///< Files and folders, or one manifest.
    std::vector<std::string> argument_files{};
    std::string output{};
    bool is_output_a_folder = false;  ///< It was written with a final slash.
    Settings settings{};
    std::string owner{};  ///< Owns all the outputs, in place of each input folder.

    std::string cache_dir{};
    std::uint64_t cache_size_mib = 2048;
    bool has_no_cache = false;
    RemoteSettings remote{};
    std::string save_results{};
    std::vector<std::string> load_results{};

    bool skips_manifests_files = false;  ///< Its header, embedded source and pack.
    std::string header{};
    std::string embed{};
    std::string pack{};
    CodegenOptions codegen{};
    GlslcFlags glslc{};
    std::string depfile{};
    std::string stamp{};
    std::string report{};
    bool has_relative_target = false;  ///< How the stamp, or else the output, was spelled.

    bool check = false;
    bool force = false;
    bool watch = false;
    bool shared_output = false;
    std::optional<Shard> shard{};
    unsigned workers = 1;
    Limits limits{};
};

}  // namespace shaderc_cook
