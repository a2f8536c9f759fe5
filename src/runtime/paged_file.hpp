#pragma once

#include <atomic>
#include <filesystem>
#include <memory>
#include <mutex>
#include <vector>

#include "runtime/input_file.hpp"

namespace shaderc_cook {

/// A file that is read into its place in one buffer, a page at a time and only as needed. Unlike a mapping, it cannot
/// crash its user when someone cuts the file short. Safe to use from several threads.
class PagedFile {
public:
    /// The error has only a message.
    static Result<std::unique_ptr<PagedFile>> open(const std::filesystem::path& path);

    /// Only what `load` has covered holds the file's bytes.
    [[nodiscard]] std::string_view bytes() const { return {static_cast<const char*>(buffer_.get()), size_}; }
    [[nodiscard]] std::shared_ptr<const void> storage() const { return buffer_; }

    /// For a range within `bytes`. False if it cannot be read any more.
    bool load(std::size_t offset, std::size_t size);

private:
    static constexpr std::size_t page_bytes = 4096;

    std::size_t size_ = 0;
    std::shared_ptr<void> buffer_;
    std::vector<std::atomic<bool>> is_loaded_;  ///< By page.
    std::mutex reading_;
    InputFile file_;
};

}  // namespace shaderc_cook
