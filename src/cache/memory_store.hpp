// What stands in for the cache folder under --no-cache.
#pragma once

#include <mutex>
#include <optional>
#include <string>

#include "cache/digest.hpp"

namespace shaderc_cook {

/// Past its limit it forgets the half that was used longest ago. Several threads may use it.
class MemoryStore {
public:
    explicit MemoryStore(std::size_t limit_bytes) : limit_bytes_(limit_bytes) {}

    std::optional<std::string> read(const Digest& key);
    void write(const Digest& key, std::string bytes);

private:
    void add(const Digest& key, std::string bytes);

    const std::size_t limit_bytes_;
    std::mutex mutex_;
    ByDigest<std::string> newer_;
    ByDigest<std::string> older_;
    std::size_t newer_bytes_ = 0;
};

}  // namespace shaderc_cook
