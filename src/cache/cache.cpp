#include "cache/cache.hpp"

#include "cache/binary.hpp"
#include "compiler/toolchain.hpp"
#include "outputs/record.hpp"
#include "platform/folders.hpp"
#include "platform/paths.hpp"
#include "runtime/members.hpp"

namespace shaderc_cook {
namespace {

using ProbeLists = std::vector<std::vector<Probe>>;

constexpr std::size_t max_probe_lists = 32;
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
inline constexpr auto fields<RunningTotal> = field_list(field("bytes", &RunningTotal::bytes),
                                                        field("countedAt", &RunningTotal::counted_at));

void CacheWrites::add(const CacheWrites& more) {
    bytes += more.bytes;
    if (!error) error = more.error;
}

std::string Cache::own_folder_in(const std::string& cache_dir) { return join_path(cache_dir, "shaderc-cook.cache"); }

Cache::Cache(const std::string& cache_dir, bool may_write)
    : folder_(own_folder_in(cache_dir)),
      entries_(join_path(folder_, "entries")),
      may_write_(may_write),
      toolchain_(digest_of(toolchain_versions())) {}

template <class T>
std::optional<T> Cache::read(const Digest& key) const {
    const std::string path = join_path(entries_, concat(key.hex(), entry_suffix));
    const auto contents = read_file(path);
    if (!contents) return std::nullopt;
    auto value = unseal<T>(contents->bytes, key);
    if (value && may_write_) touch_file(path);
    return value;
}

template <class T>
CacheWrites Cache::write(const Digest& key, const T& value) const {
    if (!may_write_) return {};
    const std::string path = join_path(entries_, concat(key.hex(), entry_suffix));
    const std::string bytes = seal(value, key);
    MaybeError error = write_in_place(path, bytes);
    if (error) remove_file(path);  // Gives back the space of a part written, and clears the way for the next try.
    return {error ? 0 : round_up<std::uint64_t>(bytes.size(), block_bytes), std::move(error)};
}

Digest Cache::stage_key(const StageRequest& request, const Digest& source) const {
    return digest_of(toolchain_, portable(request), source);
}

std::optional<CompiledStage> Cache::find(const StageRequest& request, const StateOf& state_of) const {
    const Digest key = stage_key(request, state_of(request.source).digest);
    const auto try_probes = [&](const std::vector<Probe>& probes) {
        std::vector<FileState> states;
        states.reserve(probes.size());
        for (const Probe& probe : probes) states.push_back(state_of(path_of(probe, request)));
        return read<CompiledStage>(digest_of(key, probes, digest_of_files(states)));
    };
    // A stage with no includes needs no list.
    if (auto stage = try_probes({{0, std::string(file_name_of(request.source))}})) return stage;
    for (const std::vector<Probe>& probes : read<ProbeLists>(key).value_or(ProbeLists{})) {
        if (auto stage = try_probes(probes)) return stage;
    }
    return std::nullopt;
}

CacheWrites Cache::store(const StageRequest& request, const Digest& source, const CompiledStage& stage) const {
    const Digest key = stage_key(request, source);
    CacheWrites writes = write(digest_of(key, stage.probes, stage.contents), stage);
    if (stage.probes.size() == 1) return writes;
    ProbeLists lists = read<ProbeLists>(key).value_or(ProbeLists{});
    if (std::find(lists.begin(), lists.end(), stage.probes) != lists.end()) return writes;
    lists.insert(lists.begin(), stage.probes);
    lists.resize(std::min(lists.size(), max_probe_lists));
    writes.add(write(key, lists));
    return writes;
}

std::optional<std::string> Cache::find_module(const Digest& key) const { return read<std::string>(key); }

CacheWrites Cache::store_module(const Digest& key, std::string_view module) const { return write(key, module); }

MaybeError Cache::prepare() const {
    if (!may_write_) return std::nullopt;
    if (MaybeError error = make_folders(entries_)) return error;
    const std::string ignore_file = join_path(folder_, ".gitignore");
    if (stamp_of(ignore_file).size != 0) return std::nullopt;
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
        if (!remove_file(entry.path)) total -= entry.bytes;
    }
    return total;
}

void Cache::trim(std::uint64_t added_bytes, std::uint64_t limit_bytes, bool must_recount) const {
    // Caches get merged and pruned behind our back, so the total is never trusted for long.
    constexpr std::int64_t recount_interval = std::int64_t{3600} * 1'000'000'000;
    if (!may_write_ || (added_bytes == 0 && !must_recount)) return;
    const auto lock = LockedFolder::open(entries_);
    if (!lock) return;
    const std::string path = join_path(folder_, total_name);
    const auto stored = read_file(path);
    RunningTotal total = (stored ? unseal<RunningTotal>(stored->bytes, {}) : std::nullopt).value_or(RunningTotal{});
    total.bytes += added_bytes;
    const std::int64_t now = file_clock_now();
    if (must_recount || total.bytes > limit_bytes || std::abs(now - total.counted_at) > recount_interval) {
        if (total.counted_at != 0) RecordStore::remove_abandoned(folder_);
        total = {evict(limit_bytes), now};
    }
    write_in_place(path, seal(total, {}));
}

CacheStatistics Cache::statistics() const {
    CacheStatistics statistics;
    for (const Entry& entry : list()) statistics = {statistics.entries + 1, statistics.bytes + entry.bytes};
    return statistics;
}

MaybeError Cache::clear() const {
    for (const Entry& entry : list()) {
        if (MaybeError error = remove_file(entry.path)) return error;
    }
    RecordStore::remove_abandoned(folder_);
    return stamp_of(entries_).kind == FileKind::folder ? remove_file(join_path(folder_, total_name)) : std::nullopt;
}

}  // namespace shaderc_cook
