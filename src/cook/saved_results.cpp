#include "cook/saved_results.hpp"

#include "outputs/output_kinds.hpp"
#include "runtime/binary.hpp"

namespace shaderc_cook {

void ResultsToSave::add(const SharedKeys& keys, std::size_t job, const CompiledStage& stage) {
    const std::optional<Digest>& key = keys.of(job);
    auto entry = key ? keys.pack(job, {stage}) : std::nullopt;
    if (!entry) return;
    const std::lock_guard lock(mutex_);
    entries_.emplace(to_binary(*key), std::move(*entry));
}

std::string ResultsToSave::file_contents() const {
    std::string bytes(saved_results_magic);
    for (const auto& [key, entry] : entries_) append_binary(bytes += key, entry);
    return bytes;
}

Result<ByDigest<std::string>> load_saved_results(const std::vector<std::string>& paths) {
    ByDigest<std::string> entries;
    for (const std::string& path : paths) {
        const auto file = read_file(path);
        if (!file) return file.error();
        if (!file->bytes.starts_with(saved_results_magic))
            return Diagnostic{path, 0, "--save-results did not write this file"};
        for (BinaryReader reader(std::string_view(file->bytes).substr(saved_results_magic.size()));
             !reader.is_at_end();) {
            Digest key;
            if (!reader.read(key) || !reader.read(entries[key]))
                return Diagnostic{path, 0, "the file is damaged or cut short"};
        }
    }
    return entries;
}

}  // namespace shaderc_cook
