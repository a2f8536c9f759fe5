#include "outputs/output_folder.hpp"

#include <set>

#include "outputs/freshness.hpp"
#include "platform/folders.hpp"
#include "platform/paths.hpp"

namespace shaderc_cook {
namespace {

Result<void> write_changed(const Target& target, const std::vector<ComparedFile>& files, const Product& product,
                           const std::vector<Look>& looks, const InputFiles& inputs, const RecordStore& store) {
    std::vector<std::string> paths(files.size());
    std::map<std::string_view, std::vector<NewFile>> by_folder;  // One, unless a link leads elsewhere.
    std::vector<PendingWrite> pending;
    for (std::size_t i = 0; i < files.size(); ++i) {
        if (!files[i].differs()) continue;
        auto path = writable_path(target.files[i], inputs, looks[i]);
        if (!path) return path.error();
        if (traits_of(files[i].kind).may_be_stream && is_stream(*path))
            return Diagnostic{files[i].path, 0, "cannot write: not a regular file"};
        paths[i] = std::move(*path);
        by_folder[folder_of(paths[i])].push_back({file_name_of(paths[i]), files[i].expected});
        pending.push_back({files[i].path, product.outputs[i].digest, target.owner});
    }
    std::ignore = store.note_pending(pending);  // Saving the record will report a cache that cannot be written.
    for (const auto& [path, new_files] : by_folder) {
        const auto folder = LockedFolder::open(std::string(path));
        if (!folder) return folder.error();
        if (auto written = folder->replace(new_files); !written) return written;
    }
    return {};
}

}  // namespace

bool Published::is_changed() const { return std::ranges::any_of(files, std::mem_fn(&ComparedFile::differs)); }

Result<Published> publish(OutputFolder& folder, const Target& target, std::span<const std::string> contents,
                          Product product, const InputFiles& inputs) {
    FileTable& table = folder.history.files();
    Published published;
    std::vector<Look> looks;
    for (std::size_t i = 0; i < target.files.size(); ++i) {
        const std::string& path = target.files[i].path;
        const Look& look = looks.emplace_back(look_at(path));
        if (const auto apart = look.is_link ? folder.planned.check_is_apart(path) : Result<void>{}; !apart)
            return apart.error();
        ComparedFile& file = published.files.emplace_back(ComparedFile{path, target.files[i].kind, {}, contents[i]});
        if (auto old = look.stamp.kind == FileKind::regular ? read_file(path) : Diagnostic{})
            file.found = std::move(old->bytes);
        product.outputs.push_back({table.number_of(path), digest_of_bytes(contents[i])});
    }
    if (folder.is_check) {
        published.findings = findings_for(published.files);
    } else if (published.is_changed()) {
        if (const auto written = write_changed(target, published.files, product, looks, inputs, folder.history.store());
            !written)
            return written.error();
        for (const ProductOutput& output : product.outputs) table.note_written(output.file, output.digest);
    }
    product.recipe = target.recipe;
    for (ProductInput& input : product.inputs) input.fingerprint = fingerprint_of(table.state(input.file).digest);
    published.product = folder.history.add(std::move(product), target.owner);
    return published;
}

void sweep_after_killed_cooks(OutputFolder& folder) {
    std::set<std::string> folders;
    for (const PendingWrite& write : folder.history.unfinished_writes())
        folders.emplace(folder_of(final_target(write.path)));
    if (folder.history.earlier_products().empty()) {  // Perhaps the cache cannot be written, and so knows of no writes.
        for (const std::string& path : folder.planned.plan().all_paths()) folders.emplace(folder_of(path));
    }
    for (const std::string& path : folders) sweep_temporaries(path);
}

}  // namespace shaderc_cook
