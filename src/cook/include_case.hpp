// An #include in the wrong letter case works on Windows and macOS, and then fails on Linux.
#pragma once

#include <mutex>

#include "compiler/compile.hpp"
#include "platform/disk_names.hpp"

namespace shaderc_cook {

/// It asks the disk and not the cache, which other systems share. Safe to use from several threads.
class IncludeCaseCheck {
public:
    /// A warning for each header that the stage found under another spelling than the disk's.
    std::vector<Diagnostic> warnings_for(const StageRequest& request, const std::vector<Probe>& probes);

private:
    std::mutex mutex_;
    DiskNames names_;
};

}  // namespace shaderc_cook
