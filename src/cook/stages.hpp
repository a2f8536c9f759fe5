// Bringing each stage up to date by the cheapest means: skipping it, taking it from the cache, or compiling it.
#pragma once

#include <functional>

#include "cook/equipment.hpp"
#include "cook/outcome.hpp"
#include "cook/stage_contents.hpp"
#include "outputs/output_folder.hpp"
#include "plan/plan.hpp"

namespace shaderc_cook {

using Progress = std::function<void(std::size_t done, std::size_t total)>;

struct StageResults {
    /// Both by job. A product is null where the stage failed or belongs to another shard.
    std::vector<Outcome> outcomes{};
    std::vector<const Product*> products{};
    std::unique_ptr<StageContents> contents{};
    std::vector<Finding> findings{};

    std::vector<FileNumber> inputs{};  ///< Of all of them, failed ones too; each once.
    InputFiles input_ids{};            ///< Those, and the files that the request names.
    bool has_worked = false;           ///< A stage was compiled, or a file changed.
    bool saw_edit = false;             ///< A file changed while it was being compiled.
    CacheWrites cache_writes{};
    WorkDone work{};
    std::vector<Diagnostic> diagnostics{};  ///< Those that belong to no one stage.
    std::optional<Diagnostic> remote_warning{};
};

StageResults cook_stages(const CookRequest& request, const Plan& plan, OutputFolder& folder, Equipment& equipment,
                         const Progress& progress);

}  // namespace shaderc_cook
