#include "cache/cache.hpp"

#include "cache/sealing.hpp"
#include "platform/folders.hpp"
#include "platform/paths.hpp"
#include "runtime/members.hpp"

namespace shaderc_cook {
namespace {

constexpr std::uint64_t block_bytes = 4096;
constexpr std::string_view total_name = "total";
constexpr std::string_view entry_suffix = ".entry";

struct RunningTotal {
    std::uint64_t bytes = 0;
    std::int64_t counted_at = 0;
};

bool is_entry_name(const std::string& name) {
    return name.size() == 32 + entry_suffix.size() && name.ends_with(entry_suffix) &&
           name.find_first_not_of("0123456789abcdef") == 32;
}

}  // namespace

template <>
inline constexpr auto fields<RunningTotal> =
    field_list(field("bytes", &RunningTotal::bytes), field("countedAt", &RunningTotal::counted_at));

namespace {

void save_total(const std::string& folder, const RunningTotal& total) {
    std::ignore = write_in_place(join_path(folder, total_name), seal(to_binary(total), {}));
}

}  // namespace

void CacheWrites::add(const CacheWrites& more) {
    bytes += more.bytes;
    if (!error) error = more.error;
}

void CacheWrites::add(const Result<void>& outcome) {
    if (!outcome && !error) error = outcome.error();
}

std::string Cache::own_folder_in(const std::string& cache_dir) {
    return cache_dir.empty() ? "" : join_path(cache_dir, "shaderc-cook.cache");
}

Cache::Cache(const std::string& cache_dir, bool may_write, std::shared_ptr<MemoryStore> memory)
    : folder_(own_folder_in(cache_dir)),
      entries_(join_path(folder_, "entries")),
      may_write_(may_write && !folder_.empty()),
      memory_(folder_.empty() ? std::move(memory) : nullptr) {}

std::string Cache::path_of(const Digest& key) const { return join_path(entries_, concat(key.hex(), entry_suffix)); }

std::optional<std::string> Cache::read(const Digest& key) const {
    if (folder_.empty()) return memory_ ? memory_->read(key) : std::nullopt;
    const std::string path = path_of(key);
    auto contents = read_file(path);
    const auto payload = contents ? unseal(contents->bytes, key) : std::nullopt;
    if (!payload) return std::nullopt;
    if (may_write_) std::ignore = touch_file(path);
    contents->bytes.resize(payload->size());
    return std::move(contents->bytes);
}

CacheWrites Cache::write(const Digest& key, std::string bytes) const {
    if (memory_) {
        memory_->write(key, std::move(bytes));
        return {};
    }
    if (!may_write_) return {};
    const std::string path = path_of(key);
    bytes = seal(std::move(bytes), key);
    const auto written = write_in_place(path, bytes);
    if (written) return {round_up<std::uint64_t>(bytes.size(), block_bytes)};
    std::ignore = remove_file(path);  // Gives back the space of a part written, and clears the way for the next try.
    return {0, written.error()};
}

bool Cache::is_absent() const { return folder_.empty() ? !memory_ : stamp_of(entries_).kind == FileKind::missing; }

Descriptor Cache::hold(const Digest& key, std::uint32_t cook_id, const OnWait& on_wait) const {
    if (!may_write_) return Descriptor();
    return hold_or_await(join_path(entries_, "locks"), static_cast<std::uint32_t>(key.low ^ cook_id) & 0x7fffffff,
                         on_wait);
}

Result<void> Cache::prepare() const {
    if (!may_write_) return {};
    const bool is_new = is_absent();
    if (auto made = make_folders(entries_); !made) return made;
    if (is_new) save_total(folder_, {0, file_clock_now()});  // Which spares counting what this cook writes.
    const std::string ignore_file = join_path(folder_, ".gitignore");
    if (stamp_of(ignore_file).size != 0) return {};
    return write_in_place(ignore_file, concat("/.gitignore\n/entries/\n/records/\n/", total_name, '\n'));
}

std::vector<Cache::Entry> Cache::list() const {
    std::vector<Entry> entries;
    const auto names = list_folder(entries_);
    if (!names) return entries;
    for (const FolderEntry& entry : *names) {
        if (!is_entry_name(entry.name)) continue;
        const std::string path = join_path(entries_, entry.name);
        const FileStamp stamp = stamp_of(path);
        entries.push_back({path, round_up(stamp.size, block_bytes), stamp.modified});
    }
    return entries;
}

std::uint64_t Cache::evict(std::uint64_t limit_bytes) const {
    std::vector<Entry> entries = list();
    std::uint64_t total = 0;
    for (const Entry& entry : entries) total += entry.bytes;
    if (total <= limit_bytes) return total;
    std::sort(entries.begin(), entries.end(), [](const Entry& a, const Entry& b) { return a.last_used < b.last_used; });
    for (const Entry& entry : entries) {
        if (total <= limit_bytes / 10 * 8) break;  // Well below, so that the next cook does not start this again.
        if (remove_file(entry.path)) total -= entry.bytes;
    }
    return total;
}

bool Cache::trim(std::uint64_t added_bytes, std::uint64_t limit_bytes, bool must_recount) const {
    // Caches get merged and pruned behind our back, so the total is never trusted for long.
    constexpr std::int64_t recount_interval = std::int64_t{3600} * 1'000'000'000;
    if (!may_write_ || (added_bytes == 0 && !must_recount)) return false;
    const auto lock = LockedFolder::open(entries_);
    if (!lock) return false;
    const auto stored = read_file(join_path(folder_, total_name));
    RunningTotal total =
        (stored ? from_sealed<RunningTotal>(stored->bytes, {}) : std::nullopt).value_or(RunningTotal{});
    total.bytes += added_bytes;
    const std::int64_t now = file_clock_now();
    const bool is_due =
        must_recount || total.bytes > limit_bytes || std::abs(now - total.counted_at) > recount_interval;
    const bool is_new = total.counted_at == 0;
    if (is_due) total = {evict(limit_bytes), now};
    save_total(folder_, total);
    return is_due && !is_new;
}

CacheStatistics Cache::statistics() const {
    CacheStatistics statistics;
    for (const Entry& entry : list()) statistics = {statistics.entries + 1, statistics.bytes + entry.bytes};
    return statistics;
}

Result<void> Cache::clear() const {
    for (const Entry& entry : list()) {
        if (auto removed = remove_file(entry.path); !removed) return removed;
    }
    if (stamp_of(entries_).kind != FileKind::folder) return {};
    return remove_file(join_path(folder_, total_name));
}

}  // namespace shaderc_cook
