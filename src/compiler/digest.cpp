#include "compiler/digest.hpp"

#include <algorithm>

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace shaderc_cook {

Digest digest_of_bytes(std::string_view bytes) {
    const XXH128_hash_t hash = XXH3_128bits(bytes.data(), bytes.size());
    return {hash.high64, hash.low64};
}

Digest digest_of_files(const std::vector<FileState>& files) {
    std::vector<std::uint64_t> words;
    words.reserve(3 * files.size());
    for (const FileState& file : files) {
        const auto is_same = [&](const FileState& other) { return other.id == file.id; };
        const auto first_alias =
            file.digest == Digest{} ? files.begin() : std::find_if(files.begin(), files.end(), is_same);
        words.insert(words.end(),
                     {file.digest.high, file.digest.low, static_cast<std::uint64_t>(first_alias - files.begin())});
    }
    return digest_of_bytes({reinterpret_cast<const char*>(words.data()), words.size() * sizeof(std::uint64_t)});
}

}  // namespace shaderc_cook
