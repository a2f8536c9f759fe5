#include "cache/shared_entry.hpp"

#include "cache/sealing.hpp"
#include "compiler/instructions.hpp"

namespace shaderc_cook {

template <>
inline constexpr auto fields<SharedEntry> =
    field_list(field("stage", &SharedEntry::stage), field("seconds", &SharedEntry::seconds));

namespace {

/// These keep what a hostile entry can make us allocate near its own size.
constexpr std::size_t most_elements = 100'000;
constexpr std::size_t most_sidecar_bytes = std::size_t{4} << 20;

bool is_within_limits(const CompiledStage& stage) {
    return stage.files.size() + stage.probes.size() + stage.diagnostics.size() <= most_elements &&
           (stage.files.size() < 2 || stage.files[1].size() <= most_sidecar_bytes);
}

}  // namespace

std::optional<std::string> pack_shared_entry(const Digest& key, SharedEntry entry) {
    entry.stage.packed_sidecar.clear();  // The reader could not trust these.
    entry.stage.hashes = {};
    std::string bytes = seal(to_binary(entry), key);
    if (bytes.size() > max_shared_entry_bytes || !is_within_limits(entry.stage)) return std::nullopt;
    return bytes;
}

std::optional<SharedEntry> unpack_shared_entry(const Digest& key, std::string_view bytes,
                                               const CompileOptions& options) {
    const auto payload = unseal(bytes, key);
    auto entry = payload ? from_binary<SharedEntry>(*payload, most_elements) : std::nullopt;
    if (!entry || entry->stage.files.size() != (options.reflect ? 2U : 1U) || !is_within_limits(entry->stage))
        return std::nullopt;
    CompiledStage& stage = entry->stage;
    const std::string& module = stage.files[0];
    const auto is_warning = [&](const StageDiagnostic& one) {
        return one.diagnostic.severity != Severity::error &&
               one.root.value_or(0) <= options.include_dirs.size() + options.pre_include.size();
    };
    if (!starts_like_module(module) || module.size() % 4 != 0 || !std::ranges::all_of(stage.diagnostics, is_warning))
        return std::nullopt;
    stage.packed_sidecar.clear();
    stage.hashes = {};
    if (!options.reflect) {
        stage.describe(nullptr);
        return entry;
    }
    const auto sidecar = parse_sidecar(stage.files[1], std::as_bytes(std::span(module)));
    if (!sidecar) return std::nullopt;
    stage.describe(&*sidecar);
    return entry;
}

}  // namespace shaderc_cook
