// Bringing each stage up to date by the cheapest means: skipping it, taking it from the cache, or compiling it.
#pragma once

#include <functional>

#include "cache/cache.hpp"
#include "outputs/ledger.hpp"
#include "workers/pool.hpp"

namespace shaderc_cook {

using Progress = std::function<void(std::size_t done, std::size_t total)>;

struct StageResults {
    /// Both by job. A product is null where the stage failed or belongs to another shard.
    std::vector<Outcome> outcomes{};
    std::vector<const Product*> products{};

    std::vector<FileNumber> inputs{};  ///< Of all of them, failed ones too; each once.
    InputFiles input_ids{};            ///< Those, and the files that the request names.
    bool has_compiled = false;
    bool saw_edit = false;  ///< A file changed while it was being compiled.
    CacheWrites cache_writes{};
};

bool is_in_shard(const Job& job, const Plan& plan, const std::optional<Shard>& shard);

/// What a cook's steps work on.
struct Workspace {
    const CookRequest& request;
    const Plan& plan;
    Ledger& ledger;
};

StageResults cook_stages(const Workspace& workspace, const Cache& cache, WorkerPool& workers, const Progress& progress);

}  // namespace shaderc_cook
