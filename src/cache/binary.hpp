// Reads back what `encode` writes: the form of cache entries, records and messages to workers.
#pragma once

#include <cstring>

#include "cache/digest.hpp"

namespace shaderc_cook {

class Decoder {
public:
    explicit Decoder(std::string_view bytes) : rest_(bytes) {}

    [[nodiscard]] bool is_at_end() const { return rest_.empty(); }

    /// False if the bytes run out or cannot be a T. T has no unhashed field.
    template <class T>
    bool read(T& value) {
        if constexpr (std::same_as<T, bool>) {
            std::uint8_t byte = 0;
            return read(byte) && (value = byte != 0, true);
        } else if constexpr (NamedEnum<T>) {
            std::string_view name;
            const auto found = read(name) ? enum_from_name<T>(name) : std::nullopt;
            return found && (value = *found, true);
        } else if constexpr (std::integral<T> || std::is_enum_v<T>) {
            static_assert(std::endian::native == std::endian::little);
            if (rest_.size() < sizeof value) return false;
            std::memcpy(&value, rest_.data(), sizeof value);
            rest_.remove_prefix(sizeof value);
            return true;
        } else if constexpr (std::convertible_to<T, std::string_view>) {
            std::uint64_t size = 0;
            if (!read(size) || size > rest_.size()) return false;
            value = rest_.substr(0, size);
            rest_.remove_prefix(size);
            return true;
        } else if constexpr (Vector<T>) {
            std::uint64_t size = 0;
            if (!read(size) || size > rest_.size()) return false;
            value.resize(size);
            return std::all_of(value.begin(), value.end(), [this](auto& element) { return this->read(element); });
        } else if constexpr (Optional<T>) {
            bool is_present = false;
            return read(is_present) && (!is_present || read(value.emplace()));
        } else {
            return std::apply([&](const auto&... row) { return (read(value.*row.member) && ...); }, fields<T>);
        }
    }

private:
    std::string_view rest_;
};

template <class T>
std::optional<T> decode(std::string_view bytes) {
    T value{};
    Decoder decoder(bytes);
    if (!decoder.read(value) || !decoder.is_at_end()) return std::nullopt;
    return value;
}

/// Appends a checksum. It covers `label` too, so that a file under the wrong name or of another format is rejected.
template <class T>
std::string seal(const T& value, const Digest& label) {
    std::string bytes = encoded(value);
    encode(bytes, digest_of(label, digest_of_bytes(bytes)));
    return bytes;
}

template <class T>
std::optional<T> unseal(std::string_view bytes, const Digest& label) {
    if (bytes.size() < sizeof(Digest)) return std::nullopt;
    const std::string_view payload = bytes.substr(0, bytes.size() - sizeof(Digest));
    if (decode<Digest>(bytes.substr(payload.size())) != digest_of(label, digest_of_bytes(payload))) return std::nullopt;
    return decode<T>(payload);
}

}  // namespace shaderc_cook
