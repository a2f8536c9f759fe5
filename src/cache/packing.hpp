// The binary form of cache entries, records and messages to workers. Unlike the encoding for stable hashes, it keeps
// every field and the order of every list, and can be read back.
#pragma once

#include <cstring>

#include "cache/digest.hpp"

namespace shaderc_cook {

static_assert(std::endian::native == std::endian::little);

template <class T>
void pack_into(std::string& bytes, const T& value) {
    if constexpr (std::is_arithmetic_v<T> || std::is_enum_v<T>) {
        bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
    } else if constexpr (std::convertible_to<const T&, std::string_view>) {
        encode(bytes, value);
    } else if constexpr (List<T>) {
        pack_into(bytes, static_cast<std::uint64_t>(value.size()));
        for (const auto& element : value) pack_into(bytes, element);
    } else if constexpr (Optional<T>) {
        pack_into(bytes, value.has_value());
        if (value) pack_into(bytes, *value);
    } else if constexpr (Variant<T>) {
        pack_into(bytes, static_cast<std::uint8_t>(value.index()));
        std::visit([&](const auto& held) { pack_into(bytes, held); }, value);
    } else {
        for_each_field<T>([&](const auto& row) { pack_into(bytes, value.*row.member); });
    }
}

template <class T>
std::string pack(const T& value) {
    std::string bytes;
    bytes.reserve(256);
    pack_into(bytes, value);
    return bytes;
}

class Unpacker {
public:
    explicit Unpacker(std::string_view bytes) : rest_(bytes) {}

    [[nodiscard]] bool is_at_end() const { return rest_.empty(); }

    /// False if the bytes run out or cannot be a T.
    template <class T>
    bool read(T& value) {
        if constexpr (std::is_arithmetic_v<T> || std::is_enum_v<T>) {
            return read_scalar(value);
        } else if constexpr (std::convertible_to<T, std::string_view>) {
            std::uint64_t size = 0;
            if (!read(size) || size > rest_.size()) return false;
            value = rest_.substr(0, size);
            rest_.remove_prefix(size);
            return true;
        } else if constexpr (List<T>) {
            std::uint64_t size = 0;
            if (!read(size) || size > rest_.size()) return false;
            if constexpr (Vector<T>) value.resize(size);
            return size == value.size() &&
                   std::all_of(value.begin(), value.end(), [this](auto& element) { return this->read(element); });
        } else if constexpr (Optional<T>) {
            bool is_present = false;
            return read(is_present) && (!is_present || read(value.emplace()));
        } else if constexpr (Variant<T>) {
            std::uint8_t index = 0;
            return read(index) && read_alternative<0>(value, index);
        } else {
            return std::apply([&](const auto&... row) { return (read(value.*row.member) && ...); }, fields<T>);
        }
    }

private:
    template <class T>
    bool read_scalar(T& value) {
        if (rest_.size() < sizeof value) return false;
        const std::size_t low_byte = static_cast<unsigned char>(rest_[0]);
        if constexpr (std::same_as<T, bool>) {
            if (low_byte > 1) return false;
        } else if constexpr (NamedEnum<T>) {
            static_assert(sizeof(T) == 1);
            if (low_byte >= enum_names<T>.size()) return false;
        }
        std::memcpy(&value, rest_.data(), sizeof value);
        rest_.remove_prefix(sizeof value);
        return true;
    }

    template <std::size_t Candidate, Variant T>
    bool read_alternative(T& value, std::size_t index) {
        if constexpr (Candidate == std::variant_size_v<T>) {
            return false;
        } else {
            return index == Candidate ? read(value.template emplace<Candidate>())
                                      : read_alternative<Candidate + 1>(value, index);
        }
    }

    std::string_view rest_;
};

template <class T>
std::optional<T> unpack(std::string_view bytes) {
    T value{};
    Unpacker unpacker(bytes);
    if (!unpacker.read(value) || !unpacker.is_at_end()) return std::nullopt;
    return value;
}

/// Appends a checksum. It covers `label` too, so that a file under the wrong name or of another format is rejected.
inline std::string seal(std::string bytes, const Digest& label) {
    pack_into(bytes, digest_of(label, digest_of_bytes(bytes)));
    return bytes;
}

/// The bytes before the checksum, if that is right.
inline std::optional<std::string_view> unseal(std::string_view bytes, const Digest& label) {
    if (bytes.size() < sizeof(Digest)) return std::nullopt;
    const std::string_view payload = bytes.substr(0, bytes.size() - sizeof(Digest));
    if (unpack<Digest>(bytes.substr(payload.size())) != digest_of(label, digest_of_bytes(payload))) return std::nullopt;
    return payload;
}

template <class T>
std::optional<T> unpack_sealed(std::string_view bytes, const Digest& label) {
    const auto payload = unseal(bytes, label);
    return payload ? unpack<T>(*payload) : std::nullopt;
}

}  // namespace shaderc_cook
