#include "cook/stage_messages.hpp"

#include "platform/paths.hpp"
#include "runtime/bindings.hpp"

namespace shaderc_cook {

std::vector<Diagnostic> diagnostics_of(const CompiledStage& stage, const StageRequest& request) {
    std::vector<Diagnostic> diagnostics;
    for (auto [root, diagnostic] : stage.diagnostics) {
        const std::string path = clean_path(path_of({root.value_or(0), diagnostic.file}, request));
        if (root || stamp_of(path).kind == FileKind::regular) diagnostic.file = path;
        diagnostics.push_back(std::move(diagnostic));
    }
    return diagnostics;
}

Choices choices_of(std::span<const std::size_t> jobs, const std::string& variant, const Plan& plan) {
    Choices choices{variant};
    for (const std::size_t index : jobs) {
        const Job& job = plan.jobs[index];
        add_all(choices.defines, job.family->choices(job.permutation));
        for (const Axis& axis : job.family->matrix) add_unique(choices.undefined, axis.name);
    }
    for (const Define& define : choices.defines) std::erase(choices.undefined, define.name);
    return choices;
}

}  // namespace shaderc_cook
