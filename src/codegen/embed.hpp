// The C++ source of `--embed`, and the header that declares what it defines.
#pragma once

#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "codegen/options.hpp"
#include "shaderc_cook/permutations.hpp"

namespace shaderc_cook {

/// "gen/shaders.cpp" gives "gen/shaders_embedded.hpp".
std::string embed_header_path(std::string_view source_path);

class EmbedWriter {
public:
    explicit EmbedWriter(const CodegenOptions& options) : name_space_(options.effective_namespace() + "::embedded") {}

    /// `permutation.file` names the module, and `source` the file that it is a permutation of.
    void add(const std::string& source, const Permutation& permutation, const std::string& module,
             const std::string& sidecar);

    /// Depends on the namespace alone.
    [[nodiscard]] std::string declarations() const;
    [[nodiscard]] std::string source() const;

private:
    struct Row {
        std::string file;
        std::string key;
        std::string initializer;
    };

    [[nodiscard]] std::string declared_body() const;

    std::string name_space_;
    std::unordered_map<std::string, std::size_t> modules_;
    std::unordered_map<std::string, std::size_t> sidecars_;
    std::string arrays_;
    std::vector<Row> rows_;
};

}  // namespace shaderc_cook
