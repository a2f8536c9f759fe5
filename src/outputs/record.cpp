#include "outputs/record.hpp"

#include "cache/sealing.hpp"
#include "platform/folders.hpp"
#include "platform/paths.hpp"

namespace shaderc_cook {
namespace {

constexpr std::string_view records_folder = "records";
constexpr std::string_view snapshot_extension = ".record";

/// Change the text with any struct in record.hpp.
Digest record_format() { return digest_of_bytes("record 3"); }

}  // namespace

RecordStore::RecordStore(const std::string& cache_folder, const std::string& output_root) {
    if (cache_folder.empty()) return;
    const std::string base = join_path(join_path(cache_folder, records_folder),
                                       digest_of(paths_have_drives ? folded_case(output_root) : output_root).hex());
    snapshot_ = base + std::string(snapshot_extension);
    journal_ = base + ".journal";
}

Record RecordStore::load() {
    Record record;
    loaded_stamp_ = {};
    if (snapshot_.empty()) return record;
    if (const auto contents = read_file(snapshot_)) {
        record = from_sealed<Record>(contents->bytes, record_format()).value_or(Record{});
        loaded_stamp_ = contents->stamp;
    }
    for (PendingWrite& pending : read_journal()) record.pending_writes.push_back(std::move(pending));
    return record;
}

bool RecordStore::is_outdated() const { return stamp_of(snapshot_) != loaded_stamp_; }

std::vector<PendingWrite> RecordStore::read_journal() const {
    std::vector<PendingWrite> pending_writes;
    const auto contents = read_file(journal_);
    if (!contents) return pending_writes;
    BinaryReader journal(contents->bytes);
    for (std::string_view entry; journal.read(entry);) {
        if (auto pending = from_sealed<PendingWrite>(entry, record_format()))
            pending_writes.push_back(std::move(*pending));
    }
    return pending_writes;
}

Result<void> RecordStore::note_pending(const std::vector<PendingWrite>& pending_writes) const {
    if (journal_.empty()) return {};
    std::string bytes;
    for (const PendingWrite& pending : pending_writes) append_binary(bytes, seal(to_binary(pending), record_format()));
    if (append_to_file(journal_, bytes)) return {};
    if (auto made = make_folders(std::string(folder_of(journal_))); !made) return made;
    return append_to_file(journal_, bytes);
}

Result<void> RecordStore::save(const std::function<Record(std::vector<PendingWrite>)>& build) const {
    const auto folder = LockedFolder::open(std::string(folder_of(snapshot_)));
    if (!folder) return folder.error();
    const std::string bytes = seal(to_binary(build(read_journal())), record_format());
    if (auto written = folder->replace(std::array{NewFile{file_name_of(snapshot_), bytes}}); !written) return written;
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
        const auto record = contents ? from_sealed<Record>(contents->bytes, record_format()) : std::nullopt;
        if (record && stamp_of(record->output_root).kind == FileKind::missing) std::ignore = remove_file(path);
    }
}

}  // namespace shaderc_cook
