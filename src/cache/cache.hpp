// The content-addressed cache. No key holds an absolute path, so checkouts and machines can share one.
//
// Which headers a stage reads is known only after compiling it. So a stage's key (options, name, source) leads to the
// lists of paths that earlier compilations probed, and each list, with what those paths hold now, to a result.
// Entries carry a checksum and are written in place: a torn one is a miss, and no lock or temporary file is needed.
#pragma once

#include <functional>
#include <optional>
#include <string>

#include "compiler/compile.hpp"

namespace shaderc_cook {

/// What writing to the cache came to. A failure never fails a cook.
struct CacheWrites {
    std::uint64_t bytes = 0;
    MaybeError error{};

    void add(const CacheWrites& more);
};

template <>
inline constexpr auto fields<CacheWrites> = field_list(field("bytes", &CacheWrites::bytes),
                                                       field("error", &CacheWrites::error));

struct CacheStatistics {
    std::size_t entries = 0;
    std::uint64_t bytes = 0;  ///< On disk, in whole blocks.
};

class Cache {
public:
    /// Unless `may_write`, not even an entry's time of last use changes.
    Cache(const std::string& cache_dir, bool may_write);

    /// All that the cache makes, changes, removes and hides from git is in this one folder inside `cache_dir`.
    static std::string own_folder_in(const std::string& cache_dir);

    using StateOf = std::function<FileState(const std::string& path)>;

    [[nodiscard]] std::optional<CompiledStage> find(const StageRequest& request, const StateOf& state_of) const;
    [[nodiscard]] CacheWrites store(const StageRequest& request, const Digest& source,
                                    const CompiledStage& stage) const;

    [[nodiscard]] std::optional<std::string> find_module(const Digest& key) const;
    [[nodiscard]] CacheWrites store_module(const Digest& key, std::string_view module) const;

    /// Creates the folder, with a `.gitignore`.
    [[nodiscard]] MaybeError prepare() const;

    /// Adds to the running total and, past the limit, removes the entries used longest ago. `must_recount` is for when
    /// the total may be short, as after a killed cook.
    void trim(std::uint64_t added_bytes, std::uint64_t limit_bytes, bool must_recount) const;

    [[nodiscard]] CacheStatistics statistics() const;

    /// Keeps the records of what was written where, which are not results.
    [[nodiscard]] MaybeError clear() const;

private:
    struct Entry {
        std::string path;
        std::uint64_t bytes;
        std::int64_t last_used;
    };

    template <class T>
    std::optional<T> read(const Digest& key) const;
    template <class T>
    CacheWrites write(const Digest& key, const T& value) const;
    [[nodiscard]] Digest stage_key(const StageRequest& request, const Digest& source) const;
    [[nodiscard]] std::vector<Entry> list() const;
    [[nodiscard]] std::uint64_t evict(std::uint64_t limit_bytes) const;

    std::string folder_;
    std::string entries_;
    bool may_write_;
    Digest toolchain_;
};

}  // namespace shaderc_cook
