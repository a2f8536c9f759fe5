#include "cache/stage_cache.hpp"

#include "compiler/toolchain.hpp"
#include "runtime/binary.hpp"
#include "runtime/document.hpp"
#include "runtime/path_strings.hpp"
#include "shaderc_cook/layout.hpp"

namespace shaderc_cook {
namespace {

using ProbeLists = std::vector<std::vector<Probe>>;

constexpr std::size_t max_probe_lists = 32;

Digest list_for(const Digest& stage, const std::vector<Define>& defines) { return digest_of(stage, defines); }

/// Only a hint: permutations crowd each other out of it, and copying one cache over another replaces it.
Digest list_for_any_defines(const Digest& stage) { return stage; }

/// `defines` need hold only those that count.
Digest result_key(const Digest& stage, const std::vector<Probe>& probes, const Digest& contents,
                  const std::vector<Define>& defines) {
    return digest_of(stage, probes, contents, defines);
}

}  // namespace

void CompiledStage::describe(const Sidecar* sidecar) {
    if (sidecar == nullptr) {
        hashes.spirv = hash_of_bytes(files.at(0));
        return;
    }
    packed_sidecar = to_binary(*sidecar);
    hashes = {sidecar->stable_hash, layout_hash(sidecar->reflection), sidecar->usage.hash, sidecar->spirv_hash};
}

StageCache::StageCache(Cache cache) : cache_(std::move(cache)), toolchain_(digest_of(toolchain_versions())) {}

template <class T>
std::optional<T> StageCache::read(const Digest& key) const {
    const auto bytes = cache_.read(key);
    return bytes ? from_binary<T>(*bytes) : std::nullopt;
}

Digest StageCache::stage_key(StageRequest request, const Digest& source) const {
    request.options.defines.clear();
    return digest_of(toolchain_, portable(std::move(request)), source);
}

std::vector<Define> StageCache::counted_defines(const StageRequest& request, const std::vector<Probe>& probes,
                                                const std::vector<FileState>& states) const {
    if (request.entry_point || !may_ignore_defines(request.options)) return request.options.defines;
    std::vector<const Vocabulary*> files;
    for (std::size_t i = 0; i < probes.size(); ++i) {
        if (states[i].digest != Digest{})
            files.push_back(&vocabularies_.of(path_of(probes[i], request), states[i].digest));
    }
    return defines_that_count(request.options.defines, files);
}

std::optional<CompiledStage> StageCache::find(const StageRequest& request, const StateOf& state_of,
                                              CacheWrites& writes) const {
    const Digest key = stage_key(request, state_of(request.source).digest);
    const std::vector<Define>& defines = request.options.defines;
    const auto try_each = [&](const ProbeLists& lists) -> std::optional<CompiledStage> {
        for (const std::vector<Probe>& probes : lists) {
            std::vector<FileState> states;
            states.reserve(probes.size());
            for (const Probe& probe : probes) states.push_back(state_of(path_of(probe, request)));
            const Digest contents = digest_of_files(states);
            // Most often all defines count, and a hit under all of them spares scanning the files.
            if (auto stage = read<CompiledStage>(result_key(key, probes, contents, defines))) return stage;
            const std::vector<Define> counted = counted_defines(request, probes, states);
            if (counted.size() == defines.size()) continue;
            if (auto stage = read<CompiledStage>(result_key(key, probes, contents, counted))) return stage;
        }
        return std::nullopt;
    };
    const auto try_list = [&](const Digest& list) { return try_each(read<ProbeLists>(list).value_or(ProbeLists{})); };
    const Digest own_list = list_for(key, defines);
    if (auto stage = try_list(own_list)) return stage;
    // A stage with no includes needs no list.
    if (auto stage = try_each({{{0, std::string(file_name_of(request.source))}}})) return stage;
    auto stage = try_list(list_for_any_defines(key));
    if (!stage && !defines.empty()) stage = try_list(list_for(key, {}));
    if (stage) writes.add(add_to_list(own_list, stage->probes));
    return stage;
}

Digest StageCache::shared_key(const StageRequest& request, const std::vector<Probe>& probes,
                              const std::vector<FileState>& states) const {
    return result_key(stage_key(request, states.front().digest), probes, digest_of_files(states),
                      counted_defines(request, probes, states));
}

Digest StageCache::module_key(const Words& module, std::string_view pointer_steps, CompileOptions options) const {
    options.defines.clear();  // These have done their work on the module already.
    options.include_dirs.clear();
    options.pre_include.clear();
    return digest_of(toolchain_, options, digest_of_bytes(bytes_of(module)), digest_of_bytes(pointer_steps));
}

std::optional<CompiledStage> StageCache::find_by_module(const Digest& module) const {
    const auto result = read<Digest>(module);
    return result ? read<CompiledStage>(*result) : std::nullopt;
}

CacheWrites StageCache::store(const StageRequest& request, const std::vector<FileState>& states,
                              const CompiledStage& stage, const std::optional<Digest>& module) const {
    const Digest key = stage_key(request, states.front().digest);
    const Digest result = result_key(key, stage.probes, stage.contents, counted_defines(request, stage.probes, states));
    CacheWrites writes = cache_.write(result, to_binary(stage));
    if (module) writes.add(cache_.write(*module, to_binary(result)));
    if (stage.probes.size() == 1) return writes;
    writes.add(add_to_list(list_for(key, request.options.defines), stage.probes));
    if (may_ignore_defines(request.options)) writes.add(add_to_list(list_for_any_defines(key), stage.probes));
    return writes;
}

CacheWrites StageCache::add_to_list(const Digest& list, const std::vector<Probe>& probes) const {
    ProbeLists lists = read<ProbeLists>(list).value_or(ProbeLists{});
    if (std::ranges::contains(lists, probes)) return {};
    lists.insert(lists.begin(), probes);
    lists.resize(std::min(lists.size(), max_probe_lists));
    return cache_.write(list, to_binary(lists));
}

}  // namespace shaderc_cook
