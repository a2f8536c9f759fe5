#include "shaderc_cook/sidecar.hpp"

#include <cstring>

#include "runtime/document.hpp"

namespace shaderc_cook {
namespace {

std::uint64_t module_hash(std::span<const std::byte> module) {
    return hash_of_bytes({reinterpret_cast<const char*>(module.data()), module.size()});
}

}  // namespace

Sidecar make_sidecar(Reflection reflection, Usage usage, std::span<const std::byte> module) {
    Sidecar sidecar{0, module_hash(module), std::move(reflection), std::move(usage)};
    normalize(sidecar);
    sidecar.stable_hash = stable_hash(sidecar.reflection);
    sidecar.usage.hash = stable_hash(sidecar.usage);
    return sidecar;
}

std::string to_json(const Sidecar& sidecar) { return document_json(sidecar); }

Loaded<Sidecar> parse_sidecar(std::string_view json, std::string_view file) {
    auto sidecar = parse_document<Sidecar>(json, file);
    if (!sidecar) return sidecar;
    if (const std::uint64_t computed = stable_hash(sidecar->reflection); computed != sidecar->stable_hash) {
        return edited_error(file, "stableHash", sidecar->stable_hash, computed);
    }
    if (const std::uint64_t computed = stable_hash(sidecar->usage); computed != sidecar->usage.hash) {
        return edited_error(file, "usage.hash", sidecar->usage.hash, computed);
    }
    return sidecar;
}

Loaded<Sidecar> parse_sidecar(std::string_view json, std::span<const std::byte> module, std::string_view file) {
    auto sidecar = parse_sidecar(json, file);
    if (!sidecar) return sidecar;
    if (const std::uint64_t computed = module_hash(module); computed != sidecar->spirv_hash) {
        return LoadError{
            LoadFault::other_module,
            {.file = std::string(file),
             .message = concat("left over from another module: spirvHash says ", to_hex(sidecar->spirv_hash),
                               ", but the module hashes to ", to_hex(computed))}};
    }
    return sidecar;
}

Loaded<Sidecar> load_sidecar(const std::filesystem::path& path) { return load_document<Sidecar>(path, parse_sidecar); }

Loaded<CookedStage> load_stage(const std::filesystem::path& module, const std::filesystem::path& sidecar) {
    if (sidecar.empty()) return load_stage(module, std::filesystem::path(module).concat(sidecar_suffix));
    const auto bytes = read_document(module);
    if (!bytes) return bytes.error();
    const auto json = read_document(sidecar);
    if (!json) return json.error();
    auto parsed = parse_sidecar(*json, std::as_bytes(std::span(*bytes)), path_text(sidecar));
    if (!parsed) return parsed.error();
    std::vector<std::uint32_t> code(bytes->size() / sizeof(std::uint32_t));
    if (!code.empty()) std::memcpy(code.data(), bytes->data(), code.size() * sizeof(std::uint32_t));
    return CookedStage{std::move(code), std::move(*parsed)};
}

}  // namespace shaderc_cook
