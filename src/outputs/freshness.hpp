// Whether what an earlier cook made is still what this one would make.
#pragma once

#include "outputs/file_table.hpp"
#include "outputs/planned_paths.hpp"

namespace shaderc_cook {

/// What a product's input keeps of a file's digest.
std::uint32_t fingerprint_of(const Digest& digest);

/// Why it has to be made again, in words for --explain. Nothing if its recipe and inputs are the same, and its outputs
/// intact.
std::optional<std::string> why_stale(const Product* previous, std::string_view recipe, FileTable& files,
                                     PlannedPaths& planned);

}  // namespace shaderc_cook
