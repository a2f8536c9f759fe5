#include "cook/stage_contents.hpp"

#include "cache/packing.hpp"

namespace shaderc_cook {

void StageContents::keep(const Product& product, std::span<const std::string> files,
                         const std::string& packed_sidecar) {
    const std::lock_guard lock(keeping_);
    const std::pair key(product.hashes.stable, product.hashes.usage);
    if (needs_.reflection && !packed_sidecar.empty() && !sidecars_.contains(key))
        sidecars_.emplace(key, unpack<Sidecar>(packed_sidecar).value());
    for (std::size_t i = 0; needs_.bytes && i < files.size(); ++i)
        bytes_.try_emplace({product.outputs[i].digest.high, product.outputs[i].digest.low}, files[i]);
}

Result<const Sidecar*> StageContents::sidecar_of(const Product& product) {
    const std::pair key(product.hashes.stable, product.hashes.usage);
    if (const auto known = sidecars_.find(key); known != sidecars_.end()) return &known->second;
    const auto json = bytes_of(product, OutputKind::sidecar);
    if (!json) return json.error();
    auto sidecar = parse_sidecar(*json, files_.path(product.outputs.at(0).file));
    if (!sidecar) return sidecar.error().diagnostic;
    return &(sidecars_[key] = std::move(*sidecar));
}

Result<std::string> StageContents::bytes_of(const ProductOutput& file) {
    if (const auto kept = bytes_.find({file.digest.high, file.digest.low}); kept != bytes_.end()) return kept->second;
    const std::string& path = files_.path(file.file);
    auto contents = read_file(path);
    if (!contents) return contents.error();
    if (digest_of_bytes(contents->bytes) != file.digest)
        return Diagnostic{path, 0, "something else changed this file during the cook"};
    return std::move(contents->bytes);
}

Result<std::string> StageContents::bytes_of(const Product& product, OutputKind kind) {
    for (const ProductOutput& output : product.outputs) {
        if (kind_of_name(files_.path(output.file)) == kind) return bytes_of(output);
    }
    const FileNumber source = product.source().value();
    return kind == OutputKind::module ? bytes_of({source, files_.state(source).digest}) : std::string();
}

}  // namespace shaderc_cook
