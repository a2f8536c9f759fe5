// Reflecting other compilers' modules in a worker process, where a damaged one can do no harm.
#pragma once

#include <optional>
#include <vector>

#include "platform/worker_process.hpp"
#include "shaderc_cook/sidecar.hpp"

namespace shaderc_cook {

class ForeignReflector {
public:
    /// A sidecar for each entry point.
    Result<std::vector<Sidecar>> reflect(const std::string& path);

private:
    std::optional<WorkerProcess> worker_;
};

}  // namespace shaderc_cook
