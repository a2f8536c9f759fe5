#include "cache/memory_store.hpp"

#include <utility>

namespace shaderc_cook {

std::optional<std::string> MemoryStore::read(const Digest& key) {
    const std::lock_guard lock(mutex_);
    if (auto old = older_.extract(key)) add(key, std::move(old.mapped()));
    const auto found = newer_.find(key);
    return found == newer_.end() ? std::nullopt : std::optional(found->second);
}

void MemoryStore::write(const Digest& key, std::string bytes) {
    const std::lock_guard lock(mutex_);
    older_.erase(key);
    add(key, std::move(bytes));
}

void MemoryStore::add(const Digest& key, std::string bytes) {
    if (newer_bytes_ + bytes.capacity() > limit_bytes_ / 2) {
        older_ = std::exchange(newer_, {});
        newer_bytes_ = 0;
    }
    newer_bytes_ += bytes.capacity();
    newer_[key] = std::move(bytes);
}

}  // namespace shaderc_cook
