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
    std::unique_lock lock(mutex_);
    Entry& entry = by_digest_[digest];
    lock.unlock();
    std::call_once(entry.is_read, [&] { entry.vocabulary = read_vocabulary(path, digest); });
    return entry.vocabulary;
}

}  // namespace shaderc_cook
