#include "cook/stage_contents.hpp"

#include "outputs/output_kinds.hpp"
#include "runtime/binary.hpp"

namespace shaderc_cook {

ProductOutput StageContents::module_file_of(const Product& product) {
    if (kind_of_name(files_.path(product.outputs.at(0).file)) == OutputKind::module) return product.outputs[0];
    const FileNumber source = product.source().value();
    return {source, files_.state(source).digest};
}

void StageContents::keep(const Product& product, const CompiledStage& stage) {
    const std::lock_guard lock(keeping_);
    const std::pair key(stage.hashes.stable, stage.hashes.usage);
    if (needs_.reflection && !stage.packed_sidecar.empty() && !sidecars_.contains(key))
        sidecars_.emplace(key, from_binary<Sidecar>(stage.packed_sidecar).value());
    if (!needs_.modules) return;
    modules_.try_emplace(module_file_of(product).digest, stage.files.at(0));
}

Result<const Sidecar*> StageContents::sidecar_of(const Product& product) {
    const std::pair key(product.hashes.stable, product.hashes.usage);
    if (const auto known = sidecars_.find(key); known != sidecars_.end()) return &known->second;
    const auto json = bytes_of(product.outputs.back());
    if (!json) return json.error();
    auto sidecar = parse_sidecar(*json, files_.path(product.outputs.back().file));
    if (!sidecar) return sidecar.error().diagnostic;
    return &(sidecars_[key] = std::move(*sidecar));
}

Result<const std::string*> StageContents::module_of(const Product& product) {
    const ProductOutput file = module_file_of(product);
    if (const auto known = modules_.find(file.digest); known != modules_.end()) return &known->second;
    auto bytes = bytes_of(file);
    if (!bytes) return bytes.error();
    return &(modules_[file.digest] = std::move(*bytes));
}

Result<std::string> StageContents::bytes_of(const ProductOutput& file) {
    const std::string& path = files_.path(file.file);
    auto contents = read_file(path);
    if (!contents) return contents.error();
    if (digest_of_bytes(contents->bytes) != file.digest)
        return Diagnostic{path, 0, "something else changed this file during the cook"};
    return std::move(contents->bytes);
}

}  // namespace shaderc_cook
