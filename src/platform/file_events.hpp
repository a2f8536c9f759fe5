// The operating system's notifications of changes in folders.
#pragma once

#include <chrono>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "shaderc_cook/result.hpp"

namespace shaderc_cook {

struct FileEvent {
    std::string path{};  ///< Empty if events were lost, so that anything may have changed.
    bool is_folder = false;
    bool is_new = false;       ///< Created, or renamed into place.
    bool is_complete = false;  ///< A file was closed after writing, or renamed into place.
    bool is_doubtful = false;  ///< It may only have been read.
};

class FileEvents {
public:
    static Result<FileEvents> open();

    /// Watches exactly these folders, without their subfolders. True if one of them was not watched before. Those also
    /// in `whole_trees` have their subfolders among the rest, so a system may watch them as one. On Linux, those of
    /// `files` that have a second name are watched too, since a save under that name is not seen in their folder.
    Result<bool> watch(const std::set<std::string>& folders, const std::set<std::string>& whole_trees = {},
                       const std::vector<std::string>& files = {});

    /// Sleeps until there are events, or for `timeout`.
    std::vector<FileEvent> wait(std::optional<std::chrono::milliseconds> timeout);

private:
    struct Watches;

    explicit FileEvents(std::shared_ptr<Watches> watches) : watches_(std::move(watches)) {}

    std::shared_ptr<Watches> watches_;
};

}  // namespace shaderc_cook
