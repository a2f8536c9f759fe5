// An #include in the wrong letter case works on Windows and macOS, and then fails on Linux.
#pragma once

#include <map>
#include <mutex>

#include "compiler/compile.hpp"

namespace shaderc_cook {

/// It asks the disk and not the cache, which other systems share. Safe to use from several threads.
class IncludeCaseCheck {
public:
    /// A warning for each header that the stage found under another spelling than the disk's.
    std::vector<Diagnostic> warnings_for(const StageRequest& request, const std::vector<Probe>& probes);

private:
    /// How the disk spells the last step of this path, if not as given.
    const std::optional<std::string>& other_spelling(const std::string& path);

    std::mutex mutex_;
    std::map<std::string, std::optional<std::string>> spellings_;
    std::map<std::string, std::map<std::string, std::string>> listings_;  ///< Names by their folded form, by folder.
};

}  // namespace shaderc_cook
