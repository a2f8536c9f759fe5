// One stage, from source to module and sidecar. It runs in a worker process, since glslang can crash or hang.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "cache/digest.hpp"
#include "compiler/options.hpp"
#include "compiler/source.hpp"
#include "shaderc_cook/result.hpp"

namespace shaderc_cook {

struct StageRequest {
    std::string source{};  ///< Absolute.
    CompileOptions options{};
};

template <>
inline constexpr auto fields<StageRequest> = field_list(field("source", &StageRequest::source),
                                                        embedded(&StageRequest::options));

/// A path that the compiler tried, whether or not a file was there, in a form that holds in any checkout.
struct Probe {
    std::uint32_t root = 0;  ///< 0 is the stage's own folder, and n is include folder n.
    std::string path{};
};

template <>
inline constexpr auto fields<Probe> = field_list(field("root", &Probe::root), field("path", &Probe::path));

std::string path_of(const Probe& probe, const StageRequest& request);

/// The request with no trace of where the checkout or its include folders are. Debug information records these names:
/// the stage's own, and "@include1/x.glsl" for a header in the first include folder.
StageRequest portable(StageRequest request);

struct StageDiagnostic {
    /// What `diagnostic.file` counts from, as in Probe. Absent for a name that a `#line` directive gave.
    std::optional<std::uint32_t> root{};
    Diagnostic diagnostic{};
};

template <>
inline constexpr auto fields<StageDiagnostic> = field_list(field("root", &StageDiagnostic::root),
                                                           field("diagnostic", &StageDiagnostic::diagnostic));

/// A function of the portable request and the probed files alone, and so fit to cache.
struct CompiledStage {
    std::vector<Probe> probes{};  ///< The source comes first.
    Digest contents{};            ///< `digest_of_files` over the probes, as the compiler read them.
    std::string module{};         ///< Empty if the stage failed.
    std::string sidecar{};        ///< Empty without reflection.
    std::uint64_t stable_hash = 0;
    std::uint64_t layout_hash = 0;
    std::uint64_t usage_hash = 0;
    std::vector<StageDiagnostic> diagnostics{};
};

template <>
inline constexpr auto fields<CompiledStage> =
    field_list(field("probes", &CompiledStage::probes), field("contents", &CompiledStage::contents),
               field("module", &CompiledStage::module), field("sidecar", &CompiledStage::sidecar),
               field("stableHash", &CompiledStage::stable_hash), field("layoutHash", &CompiledStage::layout_hash),
               field("usageHash", &CompiledStage::usage_hash), field("diagnostics", &CompiledStage::diagnostics));

/// Where optimized and validated modules are kept, keyed on the unoptimized one. Many edits leave that unchanged.
struct OptimizerMemo {
    std::function<std::optional<std::string>(const Digest& key)> find;
    std::function<void(const Digest& key, std::string_view module)> store;
};

CompiledStage compile_stage(const StageRequest& request, SourceCache& sources, const OptimizerMemo& memo);

/// Has glslang build its tables for a `version_of` string now, rather than during the first stage that needs them.
void warm_up_compiler(const std::string& version);

}  // namespace shaderc_cook
