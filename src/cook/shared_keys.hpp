// The keys under which a plan's stages are exchanged with other machines.
//
// The local cache asks first which files a stage read, and then for the result. Over a network that would be two trips,
// and a list that writers race for. So a shared key covers every file that the stage might read. An entry is used, or
// sent, only if its stage read none but those.
#pragma once

#include "cache/shared_entry.hpp"
#include "outputs/file_table.hpp"
#include "plan/plan.hpp"

namespace shaderc_cook {

class SharedKeys {
public:
    /// Reads the files of these jobs.
    SharedKeys(const Plan& plan, const StageCache& cache, FileTable& files, const std::vector<std::size_t>& jobs,
               unsigned threads);

    /// Nothing for a job that was not given, or for a foreign module, which costs less to reflect than to fetch.
    [[nodiscard]] const std::optional<Digest>& of(std::size_t job) const { return jobs_[job].key; }

    /// These two are for a job that has a key, and give nothing unless the stage fits its files. Any thread may call
    /// them.
    [[nodiscard]] std::optional<std::string> pack(std::size_t job, SharedEntry entry) const;
    [[nodiscard]] std::optional<SharedEntry> unpack(std::size_t job, std::string_view bytes) const;

private:
    /// By each probe's `normal_form`.
    using LikelyFiles = std::unordered_map<std::string, Digest>;

    struct Keyed {
        std::optional<Digest> key;
        std::shared_ptr<const LikelyFiles> files;
    };

    [[nodiscard]] bool fits(std::size_t job, const CompiledStage& stage) const;

    const Plan& plan_;
    FileTable& files_;
    std::vector<Keyed> jobs_;
};

}  // namespace shaderc_cook
