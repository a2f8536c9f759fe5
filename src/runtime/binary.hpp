// The binary form of structs, by their field lists: in packs, cache entries, records and messages to workers. Unlike
// the encoding for stable hashes, it keeps every field and the order of every list, and can be read back.
//
// Packs are stored, so docs/pack-format.md fixes this form. A struct in a pack may gain a field only at the end of its
// list, and an enum a value only at its end.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstring>
#include <string>

#include "shaderc_cook/fields.hpp"

namespace shaderc_cook {

static_assert(std::endian::native == std::endian::little);

template <Described T>
inline constexpr std::uint8_t field_count = std::tuple_size_v<std::remove_const_t<decltype(fields<T>)>>;

/// Seven bits to a byte, the lowest first.
inline void append_varint(std::string& bytes, std::uint64_t number) {
    for (; number >= 0x80; number >>= 7) bytes += static_cast<char>((number & 0x7F) | 0x80);
    bytes += static_cast<char>(number);
}

template <class T>
void append_binary(std::string& bytes, const T& value) {
    if constexpr (std::same_as<T, std::uint32_t>) {
        append_varint(bytes, value);
    } else if constexpr (std::is_arithmetic_v<T> || std::is_enum_v<T>) {
        bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
    } else if constexpr (std::convertible_to<const T&, std::string_view>) {
        append_varint(bytes, std::string_view(value).size());
        bytes += value;
    } else if constexpr (List<T>) {
        append_varint(bytes, value.size());
        for (const auto& element : value) append_binary(bytes, element);
    } else if constexpr (Optional<T>) {
        append_binary(bytes, value.has_value());
        if (value) append_binary(bytes, *value);
    } else if constexpr (Variant<T>) {
        append_binary(bytes, static_cast<std::uint8_t>(value.index()));
        std::visit([&](const auto& held) { append_binary(bytes, held); }, value);
    } else {
        append_binary(bytes, field_count<T>);
        for_each_field<T>([&](const auto& row) { append_binary(bytes, value.*row.member); });
    }
}

template <class T>
std::string to_binary(const T& value) {
    std::string bytes;
    bytes.reserve(256);
    append_binary(bytes, value);
    return bytes;
}

/// No input makes it recurse deeply, or allocate more elements than there are bytes.
class BinaryReader {
public:
    explicit BinaryReader(std::string_view bytes, std::size_t most_elements = SIZE_MAX)
        : rest_(bytes), elements_left_(std::min(bytes.size(), most_elements)) {}

    [[nodiscard]] bool is_at_end() const { return rest_.empty(); }

    /// False if the bytes run out or cannot be a T. A field that the bytes lack keeps its value.
    template <class T>
    bool read(T& value) {
        if constexpr (std::same_as<T, std::uint32_t>) {
            std::uint64_t wide = 0;
            const bool fits = read_varint(wide) && wide >> 32 == 0;
            value = static_cast<std::uint32_t>(wide);
            return fits;
        } else if constexpr (std::is_arithmetic_v<T> || std::is_enum_v<T>) {
            return read_scalar(value);
        } else if constexpr (std::convertible_to<T, std::string_view>) {
            return read_text(value);
        } else if constexpr (List<T>) {
            return read_list(value);
        } else if constexpr (Optional<T>) {
            bool is_present = false;
            return read(is_present) && (!is_present || read(value.emplace()));
        } else if constexpr (Variant<T>) {
            std::uint8_t index = 0;
            return read(index) && read_alternative<0>(value, index);
        } else {
            return read_fields(value);
        }
    }

private:
    static constexpr int max_depth = 160;

    bool read_varint(std::uint64_t& number) {
        for (unsigned shift = 0; shift < 64 && !rest_.empty(); shift += 7) {
            const auto byte = static_cast<unsigned char>(rest_[0]);
            rest_.remove_prefix(1);
            number |= std::uint64_t{byte & 0x7FU} << shift;
            if (byte < 0x80) return true;
        }
        return false;
    }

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

    template <class T>
    bool read_text(T& text) {
        std::uint64_t size = 0;
        if (!read_varint(size) || size > rest_.size()) return false;
        if (size != 0 || !text.empty()) text = rest_.substr(0, size);
        rest_.remove_prefix(size);
        return true;
    }

    template <List T>
    bool read_list(T& list) {
        std::uint64_t size = 0;
        if (!read_varint(size) || size > elements_left_ || depth_ == max_depth) return false;
        elements_left_ -= size;
        if constexpr (Vector<T>) list.resize(size);
        ++depth_;
        const bool is_read =
            size == list.size() && std::ranges::all_of(list, [this](auto& element) { return this->read(element); });
        --depth_;
        return is_read;
    }

    template <Described T>
    bool read_fields(T& value) {
        std::uint8_t count = 0;
        if (!read(count) || count > field_count<T>) return false;
        const auto read_if_stored = [&](auto& member) {
            if (count == 0) return true;
            --count;
            return this->read(member);
        };
        return std::apply([&](const auto&... row) { return (read_if_stored(value.*row.member) && ...); }, fields<T>);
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
    std::size_t elements_left_;
    int depth_ = 0;
};

template <class T>
std::optional<T> from_binary(std::string_view bytes, std::size_t most_elements = SIZE_MAX) {
    std::optional<T> value(std::in_place);
    BinaryReader reader(bytes, most_elements);
    if (!reader.read(*value) || !reader.is_at_end()) value.reset();
    return value;
}

}  // namespace shaderc_cook
