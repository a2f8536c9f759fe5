#include "cache/stage_cache.hpp"

#include "compiler/toolchain.hpp"
#include "runtime/binary.hpp"
#include "runtime/path_strings.hpp"

namespace shaderc_cook {
namespace {

using ProbeLists = std::vector<std::vector<Probe>>;

constexpr std::size_t max_probe_lists = 32;

}  // namespace

StageCache::StageCache(Cache cache) : cache_(std::move(cache)), toolchain_(digest_of(toolchain_versions())) {}

template <class T>
std::optional<T> StageCache::read(const Digest& key) const {
    const auto bytes = cache_.read(key);
    return bytes ? from_binary<T>(*bytes) : std::nullopt;
}

Digest StageCache::stage_key(const StageRequest& request, const Digest& source) const {
    return digest_of(toolchain_, portable(request), source);
}

std::optional<CompiledStage> StageCache::find(const StageRequest& request, const StateOf& state_of) const {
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

CacheWrites StageCache::store(const StageRequest& request, const Digest& source, const CompiledStage& stage) const {
    const Digest key = stage_key(request, source);
    CacheWrites writes = cache_.write(digest_of(key, stage.probes, stage.contents), to_binary(stage));
    if (stage.probes.size() == 1) return writes;
    ProbeLists lists = read<ProbeLists>(key).value_or(ProbeLists{});
    if (std::find(lists.begin(), lists.end(), stage.probes) != lists.end()) return writes;
    lists.insert(lists.begin(), stage.probes);
    lists.resize(std::min(lists.size(), max_probe_lists));
    writes.add(cache_.write(key, to_binary(lists)));
    return writes;
}

Digest StageCache::optimizer_key(const Words& module, CompileOptions options) const {
    options.defines.clear();  // These have done their work on the module already.
    options.include_dirs.clear();
    options.pre_include.clear();
    return digest_of(toolchain_, options, digest_of_bytes(bytes_of(module)));
}

}  // namespace shaderc_cook
