#include "cache/digest.hpp"

#include <algorithm>

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace shaderc_cook {

Digest digest_of_bytes(std::string_view bytes) {
    const XXH128_hash_t hash = XXH3_128bits(bytes.data(), bytes.size());
    return {hash.high64, hash.low64};
}

Result<DigestedFile> digest_of_file(const std::string& path) {
    XXH3_state_t state;
    XXH3_INITSTATE(&state);
    XXH3_128bits_reset(&state);
    const auto stamp = read_in_pieces(path, [&](std::string_view piece) {
        return XXH3_128bits_update(&state, piece.data(), piece.size()) == XXH_OK;
    });
    if (!stamp) return stamp.error();
    const XXH128_hash_t hash = XXH3_128bits_digest(&state);
    return DigestedFile{{hash.high64, hash.low64}, *stamp};
}

Digest digest_of_files(const std::vector<FileState>& files) {
    std::vector<std::uint64_t> words;
    words.reserve(3 * files.size());
    std::vector<std::pair<FileId, std::size_t>> by_id;
    by_id.reserve(files.size());
    for (const FileState& file : files) {
        if (file.digest != Digest{}) by_id.emplace_back(file.id, words.size() + 2);
        words.insert(words.end(), {file.digest.high, file.digest.low, 0});
    }
    // Each file's third word says where the same file was listed before.
    std::sort(by_id.begin(), by_id.end());
    for (std::size_t i = 1; i < by_id.size(); ++i) {
        if (by_id[i].first == by_id[i - 1].first) words[by_id[i].second] = by_id[i - 1].second;
    }
    return digest_of_bytes({reinterpret_cast<const char*>(words.data()), words.size() * sizeof(std::uint64_t)});
}

}  // namespace shaderc_cook
