// XXH3-128, for keys that are disposable. Hashes that users store are in shaderc_cook/stable_hash.hpp.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "platform/files.hpp"
#include "shaderc_cook/stable_hash.hpp"

namespace shaderc_cook {

/// All zero stands for "no such file".
struct Digest {
    std::uint64_t high = 0;
    std::uint64_t low = 0;

    [[nodiscard]] std::string hex() const { return to_hex(high) + to_hex(low); }
};

template <>
inline constexpr auto fields<Digest> = field_list(field("high", &Digest::high), field("low", &Digest::low));

struct DigestHash {
    std::size_t operator()(const Digest& digest) const { return static_cast<std::size_t>(digest.low); }
};

template <class Value>
using ByDigest = std::unordered_map<Digest, Value, DigestHash>;

/// Stands for the contents of a file that cannot be read, or whose folder cannot be searched.
inline constexpr Digest unreadable_file{0, 1};

Digest digest_of_bytes(std::string_view bytes);

struct DigestedFile {
    Digest digest{};
    FileStamp stamp{};
};

/// The digest of a regular file's bytes, in constant memory.
Result<DigestedFile> digest_of_file(const std::string& path);

template <class... Values>
Digest digest_of(const Values&... values) {
    std::string bytes;
    (encode(bytes, values), ...);
    return digest_of_bytes(bytes);
}

struct FileState {
    Digest digest{};
    FileId id{};
};

/// Covers the bytes of each file, and which of them are one file, since `#pragma once` depends on that.
Digest digest_of_files(const std::vector<FileState>& files);

}  // namespace shaderc_cook
