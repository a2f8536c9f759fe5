// The words of each source file, read once however many stages and permutations ask.
#pragma once

#include <mutex>

#include "cache/digest.hpp"
#include "compiler/mentions.hpp"

namespace shaderc_cook {

class Vocabularies {
public:
    /// Of the bytes that have this digest. If the file no longer holds them, it may mention anything. Several threads
    /// may call it.
    const Vocabulary& of(const std::string& path, const Digest& digest);

private:
    struct Entry {
        std::once_flag is_read;
        Vocabulary vocabulary;
    };

    std::mutex mutex_;
    ByDigest<Entry> by_digest_;
};

}  // namespace shaderc_cook
