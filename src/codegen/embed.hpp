// The C++ or C source of `--embed`, and the header that declares what it defines.
#pragma once

#include "codegen/options.hpp"
#include "runtime/catalog.hpp"

namespace shaderc_cook {

/// "gen/shaders.cpp" gives "gen/shaders_embedded.hpp", and "gen/shaders.c" gives "gen/shaders_embedded.h".
std::string embed_header_path(std::string_view source_path);

struct EmbeddedFiles {
    std::string source{};
    std::string header{};  ///< It depends on the namespace and the language alone.
};

/// The source holds `pack`, which was written from the catalog, and tables that point into it. `source_path` chooses
/// the language.
EmbeddedFiles generate_embedding(const Catalog& catalog, const PackImage& pack, std::string_view source_path,
                                 const CodegenOptions& options);

}  // namespace shaderc_cook
