// shaderc_cook/compile.hpp: `compile_stage`, with the caller's callback in place of the disk.
#include <future>
#include <map>

#include "compiler/compile.hpp"
#include "runtime/diagnostics.hpp"
#include "runtime/path_strings.hpp"
#include "shaderc_cook/compile.hpp"

namespace shaderc_cook {
namespace {

/// With no disk there are no links, so a path's text decides which file it means.
std::string without_dots(std::string_view path) {
    std::vector<std::string_view> steps;
    for (const std::string_view step : split(path, '/')) {
        if (step == ".." && !steps.empty() && !steps.back().empty() && steps.back() != "..") {
            steps.pop_back();
        } else if (step != "." && (!step.empty() || steps.empty() || steps.back().empty())) {
            steps.push_back(step);
        }
    }
    return join(steps, "/");
}

Result<void> check_options(const CompileOptions& options) {
    for (const Define& define : options.defines) {
        if (auto checked = check_define(define.name, define.value); !checked) return checked;
    }
    for (const ResourceLimit& limit : options.limits) {
        if (auto checked = check_limit(limit); !checked) return checked;
    }
    return options.standard.empty() ? Result<void>{} : check_standard(options.standard);
}

CompiledShader compile_here(std::string_view path, std::string_view text, const CompileOptions& options,
                            const ReadHeader& read_header) {
    StageRequest request{without_dots(with_forward_slashes(path)), options};
    for (std::string& folder : request.options.include_dirs) folder = with_forward_slashes(folder);
    for (std::string& file : request.options.pre_include) file = with_forward_slashes(file);
    if (const auto checked = check_options(options); !checked)
        return {.diagnostics = {{request.source, 0, checked.error().message}}};
    request.options.defines.clear();
    for (const Define& define : options.defines) request.options.define(define.name, define.value);

    std::map<std::string, std::shared_ptr<const Source>> sources;
    sources[request.source] = std::make_shared<const Source>(source_from(text, {}));
    const auto read = [&](const std::string& spelled) {
        const auto [entry, is_new] = sources.try_emplace(without_dots(spelled));
        if (!is_new) return entry->second;
        Source source;
        try {
            if (const auto bytes = read_header ? read_header(entry->first) : std::nullopt)
                source = source_from(*bytes, {0, sources.size()});
        } catch (const std::exception& error) {  // glslang is built without exceptions, so none may pass through it.
            source = {.exists = true, .error = fault("cannot read: ", error.what())};
        } catch (...) {
            source = {.exists = true, .error = fault("cannot read: the callback threw an exception")};
        }
        return entry->second = std::make_shared<const Source>(std::move(source));
    };
    const auto why_missing = [](std::vector<std::string> tried) {
        for (std::string& one : tried) one = without_dots(one);
        return "no such file; tried " + join(tried, ", ");
    };

    StageOutput output = compile_stage(request, {read, why_missing});
    CompiledShader shader{std::move(output.module), std::move(output.sidecar)};
    for (auto& [root, diagnostic] : output.diagnostics) {
        if (root) diagnostic.file = without_dots(path_of({*root, diagnostic.file}, request));
        shader.diagnostics.push_back(std::move(diagnostic));
    }
    return shader;
}

}  // namespace

CompiledShader compile(std::string_view path, std::string_view text, const CompileOptions& options,
                       const ReadHeader& read_header) {
    // glslang has one current memory pool for each thread, so a compile from inside the callback needs another thread.
    thread_local bool is_compiling = false;
    if (is_compiling)
        return std::async(std::launch::async, [&] { return compile(path, text, options, read_header); }).get();
    const std::unique_ptr<bool, void (*)(bool*)> until_done(&(is_compiling = true), [](bool* flag) { *flag = false; });
    return compile_here(path, text, options, read_header);
}

}  // namespace shaderc_cook
