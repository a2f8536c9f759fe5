// Checksums for the files in the cache.
#pragma once

#include "cache/digest.hpp"
#include "runtime/binary.hpp"

namespace shaderc_cook {

inline std::string checksum_of(std::string_view bytes, const Digest& label) {
    return encoded(digest_of(label, digest_of_bytes(bytes)));
}

/// Appends a checksum. It covers `label` too, so that a file under the wrong name or of another format is rejected.
inline std::string seal(std::string bytes, const Digest& label) {
    bytes += checksum_of(bytes, label);
    return bytes;
}

/// The bytes before the checksum, if that is right.
inline std::optional<std::string_view> unseal(std::string_view bytes, const Digest& label) {
    if (bytes.size() < sizeof(Digest)) return std::nullopt;
    const std::string_view payload = bytes.substr(0, bytes.size() - sizeof(Digest));
    if (bytes.substr(payload.size()) != checksum_of(payload, label)) return std::nullopt;
    return payload;
}

template <class T>
std::optional<T> from_sealed(std::string_view bytes, const Digest& label) {
    const auto payload = unseal(bytes, label);
    return payload ? from_binary<T>(*payload) : std::nullopt;
}

}  // namespace shaderc_cook
