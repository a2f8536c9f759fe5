#include "cook/link_modules.hpp"

#include <deque>

#include "cook/programs.hpp"
#include "outputs/verify.hpp"
#include "platform/paths.hpp"
#include "runtime/diagnostics.hpp"

namespace shaderc_cook {

Result<std::vector<Diagnostic>> link_modules(const LinkRequest& request) {
    const Destination output{request.output, OutputKind::program, "-o"};
    InputFiles read;
    for (const std::string& path : request.stages) {
        read.ids.insert(read.ids.end(), {stamp_of(module_path_for(path)).id, stamp_of(sidecar_path_for(path)).id});
    }
    if (const auto path = writable_path(output, read); !path) return path.error();
    std::vector<Diagnostic> errors;
    std::deque<Sidecar> sidecars;
    std::vector<LinkInput> inputs;
    LinkOptions options;
    for (const std::string& path : request.stages) {
        auto sidecar = verified_sidecar(path);
        if (!sidecar) {
            errors.push_back(sidecar.error().diagnostic);
            continue;
        }
        // A module records its SPIR-V version, but not its target.
        const SpirvVersion spirv = spirv_version_in(sidecar->usage);
        options.wider_outputs |= request.target_env ? needs_vulkan_1_3(*request.target_env, SpirvVersion::v1_0)
                                                    : needs_vulkan_1_3(TargetEnv::vulkan_1_0, spirv);
        const Sidecar& kept = sidecars.emplace_back(std::move(*sidecar));
        inputs.push_back(
            {&kept.reflection, relative_path(module_path_for(path), folder_of(request.output)), path, &kept.usage});
    }
    if (!errors.empty()) return errors;
    auto [program, diagnostics] = link_under_policy(inputs, options, request.warnings);
    if (!program) return std::move(diagnostics);
    if (const auto written = write_guarded(output, read, to_json(*program)); !written)
        return std::vector{written.error()};
    move_to_end(diagnostics, capacity_warnings(*program, request.output, request.warnings));
    return std::move(diagnostics);
}

}  // namespace shaderc_cook
