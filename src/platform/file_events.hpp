// The operating system's notifications of changes in folders.
#pragma once

#include <chrono>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "platform/descriptor.hpp"

namespace shaderc_cook {

struct FileEvent {
    std::string path{};  ///< Empty if events were lost, so that anything may have changed.
    bool is_folder = false;
    bool is_new = false;       ///< Created, or renamed into place.
    bool is_complete = false;  ///< A file was closed after writing, or renamed into place.
};

class FileEvents {
public:
    static Result<FileEvents> open();

    /// Watches exactly these folders, without their subfolders. True if one of them was not watched before.
    Result<bool> watch(const std::set<std::string>& folders);

    /// Sleeps until there are events, or for `timeout`.
    std::vector<FileEvent> wait(std::optional<std::chrono::milliseconds> timeout);

private:
    explicit FileEvents(Descriptor queue) : queue_(std::move(queue)) {}

    Descriptor queue_;
    std::multimap<int, std::string> folders_;  ///< By watch. Links give one watch several paths.
};

}  // namespace shaderc_cook
