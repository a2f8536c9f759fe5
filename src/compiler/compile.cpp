#include "compiler/compile.hpp"

#include "compiler/glsl/frontend.hpp"
#include "compiler/reflect/reflect.hpp"
#include "compiler/spirv_tools.hpp"
#include "runtime/diagnostics.hpp"
#include "runtime/path_strings.hpp"
#include "runtime/strings.hpp"

namespace shaderc_cook {
namespace {

StageOutput finished(const FrontendResult& frontend, const CompileOptions& options) {
    StageOutput output;
    try {
        output.module = options.optimize == Optimization::none ? frontend.module : optimize(frontend.module, options);
        if (options.validate) validate(output.module, options);
    } catch (const ModuleError&) {
        // Reflection may name the same fault in the author's terms.
        if (options.reflect) reflect(frontend.module, *frontend.steps, frontend.module);
        throw;
    }
    const Words& shipped = options.optimize == Optimization::none ? frontend.module : output.module;
    if (options.reflect) output.sidecar = reflect(frontend.module, *frontend.steps, shipped);
    return output;
}

}  // namespace

std::string_view folder_of_root(std::uint32_t root, const StageRequest& request) {
    const std::vector<std::string>& folders = request.options.include_dirs;
    if (root == 0) return folder_of(request.source);
    return root <= folders.size() ? folders[root - 1]
                                  : folder_of(request.options.pre_include.at(root - folders.size() - 1));
}

std::string path_of(const Probe& probe, const StageRequest& request) {
    return join_path(folder_of_root(probe.root, request), probe.path);
}

StageRequest portable(StageRequest request) {
    std::size_t number = 0;
    for (std::string& folder : request.options.include_dirs) folder = concat("@include", ++number);
    for (std::string& file : request.options.pre_include) file = concat("@include", ++number, '/', file_name_of(file));
    request.source = std::string(file_name_of(request.source));
    return request;
}

StageOutput compile_stage(const StageRequest& request, const SourceReader& reader, const IsModuleKnown& is_known) {
    ProbedFiles files(request, reader);
    StageOutput stage;
    std::vector<Diagnostic> diagnostics;
    try {
        FrontendResult frontend = glsl_to_spirv(files);
        diagnostics = under_policy(std::move(frontend.diagnostics), request.options.warnings);
        if (!has_error(diagnostics)) {
            if (frontend.module.empty()) throw ModuleError("glslang failed without giving a reason");
            if (!is_known || !is_known(frontend.module, frontend.steps ? frontend.steps->as_bytes() : ""))
                stage = finished(frontend, request.options);
        }
    } catch (const std::exception& error) {
        diagnostics.push_back({.message = error.what()});
    }
    stage.probes = files.probes();
    stage.diagnostics = files.locate(std::move(diagnostics));
    return stage;
}

StageOutput preprocess_stage(const StageRequest& request, const SourceReader& reader, const NameOfPath& name_of) {
    ProbedFiles files(request, reader);
    auto [text, diagnostics] = preprocess_glsl(files, name_of);
    diagnostics = under_policy(std::move(diagnostics), request.options.warnings);
    if (has_error(diagnostics)) text.reset();
    return {.probes = files.probes(), .diagnostics = files.locate(std::move(diagnostics)), .text = std::move(text)};
}

}  // namespace shaderc_cook
