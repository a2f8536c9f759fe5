// One stage, from source to module and sidecar. The tool and shaderc_cook/compile.hpp both come here.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "compiler/instructions.hpp"
#include "compiler/options.hpp"
#include "compiler/source.hpp"
#include "shaderc_cook/sidecar.hpp"

namespace shaderc_cook {

struct StageRequest {
    std::string source{};
    CompileOptions options{};
    /// Present if the source is another compiler's module, which is only reflected. `options.stage` goes with it.
    std::optional<std::string> entry_point{};
};

template <>
inline constexpr auto fields<StageRequest> =
    field_list(field("source", &StageRequest::source), embedded(&StageRequest::options),
               field("entryPoint", &StageRequest::entry_point));

/// A path that the compiler tried, whether or not a file was there, in a form that holds in any checkout.
struct Probe {
    std::uint32_t root = 0;  ///< 0 is the stage's own folder. Then come the include folders, and each pre-include's.
    std::string path{};
};

template <>
inline constexpr auto fields<Probe> = field_list(field("root", &Probe::root), field("path", &Probe::path));

std::string_view folder_of_root(std::uint32_t root, const StageRequest& request);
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
inline constexpr auto fields<StageDiagnostic> =
    field_list(field("root", &StageDiagnostic::root), field("diagnostic", &StageDiagnostic::diagnostic));

/// A function of the portable request and the probed files alone.
struct StageOutput {
    std::vector<Probe> probes{};  ///< In the order in which they were read, so the source comes first.
    Words module{};               ///< Empty if the stage failed.
    std::optional<Sidecar> sidecar{};
    std::vector<StageDiagnostic> diagnostics{};
    std::optional<std::string> text{};  ///< From `preprocess_stage`, in place of a module.
};

/// Asked once a stage is parsed, with all that the rest of the work depends on besides the options. True means that the
/// caller has that work's result already, so the output holds only probes and diagnostics.
using IsModuleKnown = std::function<bool(const Words& unoptimized, std::string_view pointer_steps)>;

StageOutput compile_stage(const StageRequest& request, const SourceReader& reader, const IsModuleKnown& is_known = {});

/// The paths that a stage might try, whatever its defines, found by looking for `#include` in the text. It is a guess,
/// which whoever relies on it must check against a real compilation's probes. `reader` is asked for each, in this
/// order.
std::vector<Probe> likely_probes(const StageRequest& request, const SourceReader& reader);

/// What to call a file in `#line` directives.
using NameOfPath = std::function<std::string(const std::string& path)>;

StageOutput preprocess_stage(const StageRequest& request, const SourceReader& reader, const NameOfPath& name_of);

/// Has glslang build its tables for a `version_of` string now, rather than during the first stage that needs them.
void warm_up_compiler(const std::string& version);

}  // namespace shaderc_cook
