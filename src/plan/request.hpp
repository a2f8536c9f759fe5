// What the user asked for. Paths are absolute, and empty where not given.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "codegen/options.hpp"
#include "plan/settings.hpp"
#include "workers/limits.hpp"

namespace shaderc_cook {

struct Shard {
    std::uint32_t index = 1;  ///< From 1.
    std::uint32_t count = 1;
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

    std::string header{};
    std::string embed{};
    CodegenOptions codegen{};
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
