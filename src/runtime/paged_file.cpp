#include "runtime/paged_file.hpp"

#include <cstdlib>

#include "runtime/diagnostics.hpp"

namespace shaderc_cook {

Result<std::unique_ptr<PagedFile>> PagedFile::open(const std::filesystem::path& path) {
    auto file = InputFile::open(path);
    if (!file) return file.error();
    const std::uint64_t size = file->size();
    auto paged = std::make_unique<PagedFile>();
    paged->file_ = std::move(*file);
    paged->size_ = static_cast<std::size_t>(size);
    // Memory that is never written costs only addresses.
    paged->buffer_ = {std::malloc(std::max<std::size_t>(paged->size_, 1)), [](void* memory) { std::free(memory); }};
    if (!paged->buffer_) return fault("there is no room for its ", size, " bytes");
    paged->is_loaded_ = std::vector<std::atomic<bool>>(paged->size_ / page_bytes + 1);
    return paged;
}

bool PagedFile::load(std::size_t offset, std::size_t size) {
    const std::size_t end = (offset + size + page_bytes - 1) / page_bytes;
    for (std::size_t page = offset / page_bytes; page < end; ++page) {
        if (is_loaded_[page].load(std::memory_order_acquire)) continue;
        const std::lock_guard lock(reading_);
        std::size_t run_end = page;
        while (run_end < end && !is_loaded_[run_end]) ++run_end;
        const std::size_t start = page * page_bytes;
        const std::size_t count = std::min(run_end * page_bytes, size_) - start;
        if (!file_.read(start, {static_cast<char*>(buffer_.get()) + start, count})) return false;
        for (std::size_t loaded = page; loaded < run_end; ++loaded)
            is_loaded_[loaded].store(true, std::memory_order_release);
    }
    return true;
}

}  // namespace shaderc_cook
