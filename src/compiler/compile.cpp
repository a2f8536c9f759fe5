#include "compiler/compile.hpp"

#include "compiler/frontend.hpp"
#include "compiler/reflect.hpp"
#include "compiler/spirv_tools.hpp"
#include "compiler/toolchain.hpp"
#include "platform/paths.hpp"
#include "runtime/strings.hpp"
#include "shaderc_cook/layout.hpp"

namespace shaderc_cook {
namespace {

Words shipped_form(Words module, const CompileOptions& options, const OptimizerMemo& memo) {
    if (options.optimize == Optimization::none) {
        if (options.validate) validate(module, options);
        return module;
    }
    CompileOptions relevant = options;  // The rest has done its work on the module already.
    relevant.defines.clear();
    relevant.include_dirs.clear();
    const Digest key = digest_of(toolchain_versions(), relevant, digest_of_bytes(bytes_of(module)));
    if (const auto known = memo.find(key)) return words_of(*known);
    module = optimize(module, options);
    if (options.validate) validate(module, options);
    memo.store(key, bytes_of(module));
    return module;
}

void finish_stage(Words module, const CompileOptions& options, const OptimizerMemo& memo, CompiledStage& stage) {
    // Before optimizing, which drops names and unused declarations.
    std::vector<ReflectedEntry> entries = options.reflect ? reflect(module) : std::vector<ReflectedEntry>{};
    const Words shipped = shipped_form(std::move(module), options, memo);
    if (options.reflect) {
        const Sidecar sidecar = sidecar_for(std::move(entries.at(0)), shipped);
        stage.sidecar = to_json(sidecar);
        stage.stable_hash = sidecar.stable_hash;
        stage.layout_hash = layout_hash(sidecar.reflection);
    }
    stage.module = bytes_of(shipped);
}

bool has_error(const std::vector<Diagnostic>& diagnostics) {
    return std::any_of(diagnostics.begin(), diagnostics.end(),
                       [](const Diagnostic& d) { return d.severity == Severity::error; });
}

void apply_warning_policy(std::vector<Diagnostic>& diagnostics, Warnings policy) {
    if (policy == Warnings::ignore) {
        std::erase_if(diagnostics, [](const Diagnostic& d) { return d.severity == Severity::warning; });
    } else if (policy == Warnings::error) {
        for (Diagnostic& diagnostic : diagnostics) {
            if (std::exchange(diagnostic.severity, Severity::error) == Severity::warning)
                diagnostic.message += " [-Werror]";
        }
    }
}

}  // namespace

std::string path_of(const Probe& probe, const StageRequest& request) {
    return join_path(probe.root == 0 ? folder_of(request.source) : request.options.include_dirs.at(probe.root - 1),
                     probe.path);
}

StageRequest portable(StageRequest request) {
    std::size_t number = 0;
    for (std::string& folder : request.options.include_dirs) folder = concat("@include", ++number);
    request.source = std::string(file_name_of(request.source));
    return request;
}

CompiledStage compile_stage(const StageRequest& request, SourceCache& sources, const OptimizerMemo& memo) {
    ProbedFiles files(request, sources);
    CompiledStage stage;
    std::vector<Diagnostic> diagnostics;
    try {
        FrontendResult frontend = glsl_to_spirv(files);
        diagnostics = std::move(frontend.diagnostics);
        apply_warning_policy(diagnostics, request.options.warnings);
        if (!has_error(diagnostics)) {
            if (frontend.module.empty()) throw ModuleError("glslang failed without giving a reason");
            finish_stage(std::move(frontend.module), request.options, memo, stage);
        }
    } catch (const std::exception& error) {
        diagnostics.push_back({.message = error.what()});
    }
    stage.probes = files.probes();
    stage.contents = files.contents();
    for (Diagnostic& diagnostic : diagnostics) stage.diagnostics.push_back(files.locate(std::move(diagnostic)));
    return stage;
}

}  // namespace shaderc_cook
