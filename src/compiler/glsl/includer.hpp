// `#include` and `#pragma once` for one parse, with a record of every path tried.
#pragma once

#include <map>
#include <set>

#include <glslang/Public/ShaderLang.h>

#include "compiler/compile.hpp"

namespace shaderc_cook {

/// The files that a stage has tried so far, the source first.
class ProbedFiles {
public:
    struct File {
        Probe probe;
        std::string name;  ///< What glslang calls it.
        std::shared_ptr<const Source> source;
    };

    ProbedFiles(const StageRequest& request, const SourceReader& reader);

    const File& probe(std::uint32_t root, std::string path);

    /// `name` is as it stands in an `#include`.
    const File& probe_header(std::uint32_t root, std::string_view folder, std::string_view name);
    const File& probe_pre_include(std::size_t index);

    [[nodiscard]] const StageRequest& request() const { return request_; }
    [[nodiscard]] const SourceReader& reader() const { return reader_; }
    [[nodiscard]] const File& stage_file() const { return *in_order_.front(); }
    [[nodiscard]] const std::vector<const File*>& in_order() const { return in_order_; }
    [[nodiscard]] std::vector<Probe> probes() const;

    [[nodiscard]] bool any_mentions(std::string_view word) const;

    /// Gives each diagnostic that has glslang's name for a file its lasting name and, where that is certain, the text
    /// of its line. A source string's number from `#line` stands for the file that has the directive.
    [[nodiscard]] std::vector<StageDiagnostic> locate(std::vector<Diagnostic> diagnostics) const;

private:
    const StageRequest& request_;
    const SourceReader& reader_;
    std::vector<std::string> root_names_;
    std::map<std::pair<std::uint32_t, std::string>, File> files_;
    std::vector<const File*> in_order_;
};

class Includer final : public glslang::TShader::Includer {
public:
    static constexpr std::size_t max_depth = 100;
    static constexpr std::size_t max_includes = 100'000;

    Includer(ProbedFiles& files, glslang::TShader& shader)
        : files_(files), shader_(shader), open_files_{&files.stage_file()} {}

    IncludeResult* includeLocal(const char* name, const char* includer, std::size_t depth) override;
    IncludeResult* includeSystem(const char* name, const char* includer, std::size_t depth) override;
    void releaseInclude(IncludeResult* result) override;

    /// Why the first `#include` to fail did. It has a `file` only if the fault lies inside the header.
    [[nodiscard]] const std::optional<Diagnostic>& failure() const { return failure_; }

private:
    IncludeResult* try_file(std::uint32_t root, std::string_view folder, const char* name);
    IncludeResult* pre_include();
    IncludeResult* enter(const ProbedFiles::File& file);
    void note_pragma_once();
    [[nodiscard]] std::string not_found(const std::string& name) const;

    ProbedFiles& files_;
    glslang::TShader& shader_;
    std::vector<const ProbedFiles::File*> open_files_;
    std::vector<const ProbedFiles::File*> misses_;  ///< For the directive at hand.
    std::set<SourceIdentity> once_files_;
    std::size_t log_read_ = 0;
    std::size_t includes_ = 0;
    std::size_t pre_includes_ = 0;
    std::optional<Diagnostic> failure_;
    bool is_failure_logged_ = false;
};

}  // namespace shaderc_cook
