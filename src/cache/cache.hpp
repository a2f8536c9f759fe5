// Bytes by key, in a folder of limited size.
//
// Entries carry a checksum and are written in place: a torn one is a miss, and no lock or temporary file is needed.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "cache/digest.hpp"
#include "cache/memory_store.hpp"

namespace shaderc_cook {

/// What writing to the cache came to. A failure never fails a cook.
struct CacheWrites {
    std::uint64_t bytes = 0;
    std::optional<Diagnostic> error{};

    void add(const CacheWrites& more);
    void add(const Result<void>& outcome);
};

template <>
inline constexpr auto fields<CacheWrites> =
    field_list(field("bytes", &CacheWrites::bytes), field("error", &CacheWrites::error));

struct CacheStatistics {
    std::size_t entries = 0;
    std::uint64_t bytes = 0;  ///< On disk, in whole blocks.
};

class Cache {
public:
    /// Unless `may_write`, not even an entry's time of last use changes.
    /// With an empty `cache_dir` it keeps entries in `memory`, or else nowhere.
    Cache(const std::string& cache_dir, bool may_write, std::shared_ptr<MemoryStore> memory = {});

    /// All that the cache makes, changes, removes and hides from git is in this one folder inside `cache_dir`.
    static std::string own_folder_in(const std::string& cache_dir);

    [[nodiscard]] std::optional<std::string> read(const Digest& key) const;
    [[nodiscard]] CacheWrites write(const Digest& key, std::string bytes) const;

    [[nodiscard]] bool is_in_memory() const { return memory_ != nullptr; }

    /// True only if nothing can be found in it.
    [[nodiscard]] bool is_absent() const;

    /// Waits while another process of the same cook holds this key, so that what it is making can be read and need not
    /// be made again. Other cooks are not waited for: one may be suspended.
    [[nodiscard]] Descriptor hold(const Digest& key, std::uint32_t cook_id, const OnWait& on_wait) const;

    /// Creates the folder, with a `.gitignore`.
    Result<void> prepare() const;

    /// Adds to the running total and, past the limit, removes the entries used longest ago. `must_recount` is for when
    /// the total may be short, as after a killed cook. True if it has gone through an old cache afresh, which is a good
    /// moment for other housekeeping.
    [[nodiscard]] bool trim(std::uint64_t added_bytes, std::uint64_t limit_bytes, bool must_recount) const;

    [[nodiscard]] CacheStatistics statistics() const;

    Result<void> clear() const;

private:
    struct Entry {
        std::string path;
        std::uint64_t bytes;
        std::int64_t last_used;
    };

    [[nodiscard]] std::string path_of(const Digest& key) const;
    [[nodiscard]] std::vector<Entry> list() const;
    [[nodiscard]] std::uint64_t evict(std::uint64_t limit_bytes) const;

    std::string folder_;
    std::string entries_;
    bool may_write_;  ///< To the folder.
    std::shared_ptr<MemoryStore> memory_;
};

}  // namespace shaderc_cook
