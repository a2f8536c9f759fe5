#include "compiler/compile.hpp"

#include "compiler/glsl/frontend.hpp"
#include "compiler/reflect/reflect.hpp"
#include "compiler/spirv_tools.hpp"
#include "compiler/toolchain.hpp"
#include "platform/paths.hpp"
#include "runtime/diagnostics.hpp"
#include "runtime/strings.hpp"
#include "shaderc_cook/layout.hpp"

namespace shaderc_cook {
namespace {

Words optimized(Words module, const CompileOptions& options, const OptimizerMemo& memo) {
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

void finish_stage(const FrontendResult& frontend, const CompileOptions& options, const OptimizerMemo& memo,
                  CompiledStage& stage) {
    const bool is_optimized = options.optimize != Optimization::none;
    Words smaller;
    std::exception_ptr invalid;
    try {
        if (is_optimized) smaller = optimized(frontend.module, options, memo);
        if (!is_optimized && options.validate) validate(frontend.module, options);
    } catch (const ModuleError&) {
        invalid = std::current_exception();  // Reflection may name the same fault in the author's terms.
    }
    const Words& shipped = smaller.empty() ? frontend.module : smaller;
    if (options.reflect) {
        const Sidecar sidecar = reflect(frontend.module, *frontend.steps, shipped);
        stage.sidecar = to_json(sidecar);
        stage.stable_hash = sidecar.stable_hash;
        stage.layout_hash = layout_hash(sidecar.reflection);
        stage.usage_hash = sidecar.usage.hash;
    }
    if (invalid) std::rethrow_exception(invalid);
    stage.module = bytes_of(shipped);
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
        diagnostics = under_policy(std::move(frontend.diagnostics), request.options.warnings);
        if (!has_error(diagnostics)) {
            if (frontend.module.empty()) throw ModuleError("glslang failed without giving a reason");
            finish_stage(frontend, request.options, memo, stage);
        }
    } catch (const std::exception& error) {
        diagnostics.push_back({.message = error.what()});
    }
    stage.probes = files.probes();
    stage.contents = files.contents();
    stage.diagnostics = files.locate(std::move(diagnostics));
    return stage;
}

}  // namespace shaderc_cook
