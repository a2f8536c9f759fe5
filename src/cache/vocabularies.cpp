#include "cache/vocabularies.hpp"

#include "compiler/source.hpp"

namespace shaderc_cook {
namespace {

Vocabulary read_vocabulary(const std::string& path, const Digest& digest) {
    const auto file = read_file(path, max_source_bytes);
    if (!file || digest_of_bytes(file->bytes) != digest) return Vocabulary::everything();
    Vocabulary vocabulary;
    vocabulary.add(source_from(file->bytes, {}).text);
    return vocabulary;
}

}  // namespace

const Vocabulary& Vocabularies::of(const std::string& path, const Digest& digest) {
    const std::pair key(digest.high, digest.low);
    std::unique_lock lock(mutex_);
    if (const auto known = by_digest_.find(key); known != by_digest_.end()) return known->second;
    lock.unlock();
    Vocabulary vocabulary = read_vocabulary(path, digest);
    lock.lock();
    return by_digest_.try_emplace(key, std::move(vocabulary)).first->second;
}

}  // namespace shaderc_cook
