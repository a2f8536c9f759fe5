#include "outputs/file_table.hpp"

namespace shaderc_cook {

FileTable::FileTable(std::vector<KnownFile> remembered, bool trusts_stamps)
    : trusts_stamps_(trusts_stamps), remembered_(remembered.size()) {
    for (std::size_t i = 0; i < remembered.size(); ++i) remembered_[i].known = std::move(remembered[i]);
}

FileTable::Entry& FileTable::entry(FileNumber number) {
    if (number < remembered_.size()) return remembered_[number];
    const std::lock_guard lock(growing_);
    return added_[number - remembered_.size()];
}

FileNumber FileTable::number_of(const std::string& path) {
    const std::lock_guard lock(growing_);
    if (numbers_.empty()) {
        numbers_.reserve(remembered_.size());
        for (FileNumber number = 0; number < remembered_.size(); ++number)
            numbers_.emplace(remembered_[number].known.path, number);
    }
    if (const auto found = numbers_.find(path); found != numbers_.end()) return found->second;
    const auto number = static_cast<FileNumber>(size());
    KnownFile& file = added_.emplace_back().known;
    file.path = path;
    numbers_.emplace(file.path, number);
    return number;
}

bool FileTable::is_as_remembered(const KnownFile& file, const FileStamp& stamp) const {
    return trusts_stamps_ && file.is_settled && stamp == file.stamp;
}

void FileTable::look_ahead(const std::atomic<bool>& is_called_off) {
    for (Entry& file : remembered_) {
        if (is_called_off || !trusts_stamps_) return;
        const std::lock_guard lock(file.observing);
        if (file.known.is_settled && is_as_remembered(file.known, look_at(file.known.path).stamp))
            file.is_observed = true;
    }
}

void FileTable::observe(KnownFile& file, std::uint64_t max_bytes) {
    auto [stamp, is_link] = look_at(file.path);
    if (stamp.kind == FileKind::folder || stamp.kind == FileKind::special) stamp = {};
    if (is_as_remembered(file, stamp)) return;

    const std::int64_t now = file_clock_now();
    file.digest = {};
    file.stamp = stamp;
    file.is_settled = true;
    file.is_link = stamp.kind != FileKind::missing && is_link;
    if (stamp.kind != FileKind::missing) {
        const auto read = stamp.size <= max_bytes ? digest_of_file(file.path) : Diagnostic{};
        file.digest = read ? read->digest : unreadable_file;
        if (read) file.stamp = read->stamp;
        file.is_settled = read && is_settled(file.stamp, now) && has_change_time(file.path, file.stamp);
    }
    if (file.is_settled) has_news_ = true;
}

FileState FileTable::state(FileNumber number, std::uint64_t max_bytes) {
    Entry& file = entry(number);
    if (!file.is_observed.load(std::memory_order_acquire)) {
        const std::lock_guard lock(file.observing);
        if (!file.is_observed) observe(file.known, max_bytes);
        file.is_observed.store(true, std::memory_order_release);
    }
    return {file.known.digest, file.known.stamp.id};
}

void FileTable::note_written(FileNumber number, const Digest& digest) {
    Entry& file = entry(number);
    const std::lock_guard lock(file.observing);
    file.known.digest = digest;
    file.known.is_settled = false;
    file.is_observed = true;
}

bool FileTable::is_unchanged(FileNumber number) {
    const FileState before = state(number);
    KnownFile again = entry(number).known;
    observe(again, max_source_bytes);
    return again.digest == before.digest;
}

}  // namespace shaderc_cook
