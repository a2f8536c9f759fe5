// One cook's view of the file system: each file is looked at once, however many stages depend on it.
#pragma once

#include <atomic>
#include <deque>
#include <limits>
#include <mutex>
#include <string_view>
#include <unordered_map>

#include "compiler/source.hpp"
#include "outputs/record.hpp"

namespace shaderc_cook {

/// Safe to use from several threads.
class FileTable {
public:
    /// The remembered files keep their numbers. Unless `trusts_stamps`, every file is read.
    FileTable(std::vector<KnownFile> remembered, bool trusts_stamps);

    FileNumber number_of(const std::string& path);
    const std::string& path(FileNumber number) { return entry(number).known.path; }

    /// What the file held when it was first asked for. An input past the limit for sources is not read.
    FileState state(FileNumber number) { return state(number, max_source_bytes); }
    Digest output_digest(FileNumber number) { return state(number, std::numeric_limits<std::uint64_t>::max()).digest; }

    /// Does now what `state` would for the remembered files whose stamps are as they were, until `is_called_off`. It
    /// reads no file.
    void look_ahead(const std::atomic<bool>& is_called_off);

    /// Once its state has been asked for.
    bool was_link(FileNumber number) { return entry(number).known.is_link; }

    /// Records what this process has just put there.
    void note_written(FileNumber number, const Digest& digest);

    /// Looks again, and says whether the file still holds what `state` said.
    bool is_unchanged(FileNumber number);

    /// These two need the table to themselves.
    const KnownFile& known(FileNumber number) { return entry(number).known; }
    [[nodiscard]] std::size_t size() const { return remembered_.size() + added_.size(); }

    /// Whether saving the table would spare a later cook some reading.
    [[nodiscard]] bool has_news() const { return has_news_; }

private:
    struct Entry {
        KnownFile known;
        std::atomic<bool> is_observed = false;
        std::mutex observing;
    };

    Entry& entry(FileNumber number);
    FileState state(FileNumber number, std::uint64_t max_bytes);
    [[nodiscard]] bool is_as_remembered(const KnownFile& file, const FileStamp& stamp) const;
    void observe(KnownFile& file, std::uint64_t max_bytes);

    const bool trusts_stamps_;
    std::vector<Entry> remembered_;
    std::atomic<bool> has_news_ = false;

    std::mutex growing_;  ///< Guards the rest, which a cook with nothing to do never touches.
    std::deque<Entry> added_;
    std::unordered_map<std::string_view, FileNumber> numbers_;
};

}  // namespace shaderc_cook
