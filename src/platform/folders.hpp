// Listing folders, and replacing the files in them atomically.
#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "platform/files.hpp"

namespace shaderc_cook {

struct FolderEntry {
    std::string name{};
    FileKind kind = FileKind::missing;  ///< Of a link's target; `missing` for a broken link.
    bool is_link = false;
};

/// In no particular order.
Result<std::vector<FolderEntry>> list_folder(const std::string& path);

/// Creates the missing parents too.
Result<void> make_folders(const std::string& path);

/// False if the folder stays, as it does unless it is empty.
bool remove_empty_folder(const std::string& path);

struct NewFile {
    std::string_view name;  ///< Inside the folder.
    std::string_view bytes;
};

/// Holds the right to write in a folder, against other threads and processes.
///
/// Under the lock, temporary files can have fixed names: whatever a killed process left behind is overwritten by the
/// next write, and can be swept without asking whether its writer still lives.
class LockedFolder {
public:
    static constexpr std::size_t max_files_at_once = 2;

    /// Creates the folder if it is missing, then waits for the lock.
    static Result<LockedFolder> open(const std::string& path);

    /// Writes every file aside before renaming any into place, so a full disk replaces none. No file gets a later time
    /// than the first, which may be the target of a build rule.
    Result<void> replace(std::span<const NewFile> files) const;

    void remove_temporaries() const;

private:
    LockedFolder(std::string path, std::shared_ptr<void> lock) : path_(std::move(path)), lock_(std::move(lock)) {}

    std::string path_;
    std::shared_ptr<void> lock_;
};

/// Has `notify` called, from any thread, with each folder whose lock another process holds for more than a second.
/// Set it before any lock is taken.
void on_long_wait_for_lock(std::function<void(const std::string& folder)> notify);

/// Removes what a killed writer left in this folder, if anything.
void sweep_temporaries(const std::string& folder);

/// For a file that the user named. Atomic where it is a regular file or a link to one; a stream is appended to.
/// A file that already holds these bytes is left untouched.
Result<void> update_file(const std::string& path, std::string_view bytes);

}  // namespace shaderc_cook
