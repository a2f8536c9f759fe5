#include "workers/disk_sources.hpp"

#include "platform/folders.hpp"
#include "platform/paths.hpp"
#include "runtime/diagnostics.hpp"

namespace shaderc_cook {
namespace {

DiskSource read_source(const std::string& path) {
    const auto shared = [](Source source) { return std::make_shared<const Source>(std::move(source)); };
    const auto contents = read_file(path, max_source_bytes);
    if (contents) {
        const FileId id = contents->stamp.id;
        return {FileKind::regular,
                {digest_of_bytes(contents->bytes), id},
                shared(source_from(contents->bytes, {id.device, id.inode}))};
    }
    const FileStamp stamp = stamp_of(path);
    if (stamp.kind != FileKind::regular && stamp.kind != FileKind::inaccessible) return {stamp.kind, {}, shared({})};
    return {FileKind::regular,
            {unreadable_file, stamp.id},
            shared({true, {stamp.id.device, stamp.id.inode}, {}, contents.error()})};
}

}  // namespace

std::shared_ptr<const Source> DiskSource::as_stage() const {
    if (source->exists) return source;
    return std::make_shared<const Source>(
        Source{.error = fault("cannot read: ",
                              kind == FileKind::missing ? "no such file, or a broken link" : "not a regular file")});
}

DiskSource DiskSources::load(const std::string& path) {
    constexpr std::size_t budget = std::size_t{16} << 20;
    if (const auto known = sources_.find(path); known != sources_.end()) return known->second;
    if (bytes_held_ > budget) {
        sources_.clear();
        bytes_held_ = 0;
    }
    const DiskSource& file = sources_[path] = read_source(path);
    bytes_held_ += path.size() + file.source->text.size();
    return file;
}

std::string DiskSources::why_missing(const std::vector<std::string>& tried) {
    std::vector<std::string> shown;
    for (const std::string& path : tried) {
        const FileKind kind = load(path).kind;
        if (kind == FileKind::folder) return "it is a folder";
        if (kind == FileKind::special) return "it is not a regular file";
        if (const auto other = in_any_case(path))
            return concat("no such file, but ", *other, " differs only in letter case");
        shown.push_back(clean_path(path));
    }
    return "no such file; tried " + join(shown, ", ");
}

std::optional<std::string> DiskSources::in_any_case(const std::string& path) {
    if (stamp_of(path).kind != FileKind::missing) return path;
    const auto folder = is_root(path) ? std::nullopt : in_any_case(std::string(folder_of(path)));
    if (!folder) return std::nullopt;
    const auto [listing, is_new] = listings_.try_emplace(*folder);
    if (const auto entries = is_new ? list_folder(*folder) : Diagnostic{}) {
        for (const FolderEntry& entry : *entries) listing->second.emplace(lower_case(entry.name), entry.name);
    }
    const auto name = listing->second.find(lower_case(file_name_of(path)));
    if (name == listing->second.end()) return std::nullopt;
    return join_path(*folder, name->second);
}

}  // namespace shaderc_cook
