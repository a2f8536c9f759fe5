// `--save-results` and `--load-results`: a shard's stages as one file, for a build system that carries files between
// machines. It holds no path and no time.
#pragma once

#include <map>
#include <mutex>

#include "cook/shared_keys.hpp"

namespace shaderc_cook {

class ResultsToSave {
public:
    /// A stage that has no key, or does not fit it, is left for the cook that loads the file. Any thread may call it.
    void add(const SharedKeys& keys, std::size_t job, const CompiledStage& stage);

    [[nodiscard]] std::string file_contents() const;

private:
    std::mutex mutex_;
    std::map<std::string, std::string> entries_;  ///< By encoded key.
};

/// Entries by key, for `SharedKeys::unpack`.
Result<ByDigest<std::string>> load_saved_results(const std::vector<std::string>& paths);

}  // namespace shaderc_cook
