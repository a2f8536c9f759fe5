// Compiled stages in the cache. No key holds an absolute path, so checkouts and machines can share one.
//
// Which headers a stage reads is known only after compiling it. So a stage's key (options, name, source) leads to the
// lists of paths that earlier compilations probed. Each list leads to a result, together with what those paths hold now
// and the defines that they mention.
#pragma once

#include <functional>

#include "cache/cache.hpp"
#include "cache/vocabularies.hpp"
#include "compiler/compile.hpp"

namespace shaderc_cook {

/// All but `spirv` are zero without reflection.
struct StageHashes {
    std::uint64_t stable = 0;
    std::uint64_t layout = 0;
    std::uint64_t usage = 0;
    std::uint64_t spirv = 0;
};

template <>
inline constexpr auto fields<StageHashes> =
    field_list(field("stable", &StageHashes::stable), field("layout", &StageHashes::layout),
               field("usage", &StageHashes::usage), field("spirv", &StageHashes::spirv));

/// A StageOutput made ready to be written, so that the process that runs the cook has little left to do.
struct CompiledStage {
    std::vector<Probe> probes{};
    Digest contents{};                 ///< `digest_of_files` over the probes, as the compiler read them.
    std::vector<std::string> files{};  ///< The module, and its sidecar if any. Empty if the stage failed.
    std::string packed_sidecar{};      ///< Unpacked only if a program or the header needs it.
    StageHashes hashes{};
    std::vector<StageDiagnostic> diagnostics{};

    /// Fills in `packed_sidecar` and `hashes`, once `files` has the module.
    void describe(const Sidecar* sidecar);
};

template <>
inline constexpr auto fields<CompiledStage> =
    field_list(field("probes", &CompiledStage::probes), field("contents", &CompiledStage::contents),
               field("files", &CompiledStage::files), field("packedSidecar", &CompiledStage::packed_sidecar),
               field("hashes", &CompiledStage::hashes), field("diagnostics", &CompiledStage::diagnostics));

class StageCache {
public:
    explicit StageCache(Cache cache);

    using StateOf = std::function<FileState(const std::string& path)>;

    /// A result that was compiled with other defines is noted under these as well, which adds to `writes`.
    [[nodiscard]] std::optional<CompiledStage> find(const StageRequest& request, const StateOf& state_of,
                                                    CacheWrites& writes) const;

    /// Where other machines keep this stage. `probes` are its `likely_probes`, so that nothing need be asked first.
    [[nodiscard]] Digest shared_key(const StageRequest& request, const std::vector<Probe>& probes,
                                    const std::vector<FileState>& states) const;

    /// Stands for a module as glslang made it, and for all that becomes of it. Many edits and permutations share one.
    [[nodiscard]] Digest module_key(const Words& module, std::string_view pointer_steps, CompileOptions options) const;

    /// Of some stage that had this module. Its probes, contents and diagnostics are that stage's.
    [[nodiscard]] std::optional<CompiledStage> find_by_module(const Digest& module) const;

    /// `states` are those of the stage's probes. With a `module` key, `find_by_module` finds it too.
    [[nodiscard]] CacheWrites store(const StageRequest& request, const std::vector<FileState>& states,
                                    const CompiledStage& stage, const std::optional<Digest>& module) const;

    [[nodiscard]] const Cache& bytes() const { return cache_; }

private:
    template <class T>
    std::optional<T> read(const Digest& key) const;

    /// It leaves out the defines.
    [[nodiscard]] Digest stage_key(StageRequest request, const Digest& source) const;
    [[nodiscard]] std::vector<Define> counted_defines(const StageRequest& request, const std::vector<Probe>& probes,
                                                      const std::vector<FileState>& states) const;
    [[nodiscard]] CacheWrites add_to_list(const Digest& list, const std::vector<Probe>& probes) const;

    Cache cache_;
    Digest toolchain_;
    mutable Vocabularies vocabularies_;
};

}  // namespace shaderc_cook
