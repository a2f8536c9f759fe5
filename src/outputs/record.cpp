#include "outputs/record.hpp"

#include "cache/binary.hpp"
#include "platform/folders.hpp"
#include "platform/paths.hpp"

namespace shaderc_cook {
namespace {

constexpr std::string_view records_folder = "records";
constexpr std::string_view snapshot_extension = ".record";

/// Change the text with any struct in record.hpp.
Digest record_format() { return digest_of_bytes("record 2"); }

}  // namespace

RecordStore::RecordStore(const std::string& cache_folder, const std::string& output_root) {
    const std::string base = join_path(join_path(cache_folder, records_folder), digest_of(output_root).hex());
    snapshot_ = base + std::string(snapshot_extension);
    journal_ = base + ".journal";
}

Record RecordStore::load() {
    Record record;
    loaded_stamp_ = {};
    if (const auto contents = read_file(snapshot_)) {
        record = unseal<Record>(contents->bytes, record_format()).value_or(Record{});
        loaded_stamp_ = contents->stamp;
    }
    for (Claim& claim : read_journal()) record.claims.push_back(std::move(claim));
    return record;
}

bool RecordStore::is_outdated() const { return stamp_of(snapshot_) != loaded_stamp_; }

std::vector<Claim> RecordStore::read_journal() const {
    std::vector<Claim> claims;
    const auto contents = read_file(journal_);
    if (!contents) return claims;
    Decoder decoder(contents->bytes);
    for (std::string_view entry; decoder.read(entry);) {
        if (auto claim = unseal<Claim>(entry, record_format())) claims.push_back(std::move(*claim));
    }
    return claims;
}

MaybeError RecordStore::add_claims(const std::vector<Claim>& claims) const {
    std::string bytes;
    for (const Claim& claim : claims) encode(bytes, seal(claim, record_format()));
    if (!append_to_file(journal_, bytes)) return std::nullopt;
    if (MaybeError error = make_folders(std::string(folder_of(journal_)))) return error;
    return append_to_file(journal_, bytes);
}

MaybeError RecordStore::save(const std::function<Record(std::vector<Claim>)>& build) const {
    const auto folder = LockedFolder::open(std::string(folder_of(snapshot_)));
    if (!folder) return folder.error();
    const std::string bytes = seal(build(read_journal()), record_format());
    if (MaybeError error = folder->replace(std::array{NewFile{file_name_of(snapshot_), bytes}})) return error;
    return remove_file(journal_);
}

void RecordStore::remove_abandoned(const std::string& cache_folder) {
    const std::string folder = join_path(cache_folder, records_folder);
    const auto entries = list_folder(folder);
    if (!entries) return;
    for (const FolderEntry& entry : *entries) {
        if (!entry.name.ends_with(snapshot_extension)) continue;
        const std::string path = join_path(folder, entry.name);
        const auto contents = read_file(path);
        const auto record = contents ? unseal<Record>(contents->bytes, record_format()) : std::nullopt;
        if (record && stamp_of(record->output_root).kind == FileKind::missing) remove_file(path);
    }
}

}  // namespace shaderc_cook
