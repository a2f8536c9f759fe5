#pragma once

#include <memory>

#include "cache/memory_store.hpp"
#include "workers/pool.hpp"

namespace shaderc_cook {

/// What a process keeps from one cook to the next.
struct Equipment {
    WorkerPool workers;
    bool has_more_cooks = false;
    std::shared_ptr<MemoryStore> memory{};  ///< Stands in for the cache under --no-cache.
};

}  // namespace shaderc_cook
