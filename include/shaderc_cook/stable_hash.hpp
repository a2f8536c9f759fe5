// Stable hashing: the same value gives the same 64 bits on every platform, compiler and run.
// docs/hashing.md specifies the encoding. It detects change; it does not resist an attacker.
#pragma once

#include <algorithm>
#include <bit>
#include <concepts>
#include <cstdint>
#include <limits>
#include <string>
#include <string_view>

#include "shaderc_cook/fields.hpp"

namespace shaderc_cook {

template <class Sink, class T>
void encode(Sink& sink, const T& value);

/// The bytes that `stable_hash(value)` hashes.
template <class T>
std::string encoded(const T& value) {
    std::string bytes;
    encode(bytes, value);
    return bytes;
}

/// The order of an unordered list. Numbers, enums and strings go by value. A struct goes by `order_key(value)` where
/// that function exists beside it, and then, like all else, by its encoded bytes.
struct CanonicalOrder {
    template <class T>
    bool operator()(const T& a, const T& b) const {
        if constexpr (std::integral<T> || std::is_enum_v<T> || std::same_as<T, std::string>) {
            return a < b;
        } else {
            if constexpr (requires { order_key(a); }) {
                if (order_key(a) != order_key(b)) return order_key(a) < order_key(b);
            }
            return encoded(a) < encoded(b);
        }
    }
};

namespace detail {

template <class Sink, std::integral T>
void encode_integer(Sink& sink, T value) {
    auto bytes = std::bit_cast<std::array<char, sizeof(T)>>(value);
    if constexpr (std::endian::native == std::endian::big) std::reverse(bytes.begin(), bytes.end());
    sink.append(std::string_view(bytes.data(), bytes.size()));
}

template <class Sink, std::floating_point T>
void encode_float(Sink& sink, T value) {
    static_assert(std::numeric_limits<T>::is_iec559 && sizeof(T) <= 8, "only float and double have a stable encoding");
    // Decided on the bits, so that -ffast-math in the caller's build cannot remove the checks.
    using Bits = std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>;
    constexpr auto infinity = static_cast<Bits>(sizeof(T) == 4 ? 0x7F800000 : 0x7FF0000000000000);
    constexpr auto quiet_nan = static_cast<Bits>(sizeof(T) == 4 ? 0x7FC00000 : 0x7FF8000000000000);
    const auto bits = std::bit_cast<Bits>(value);
    const Bits magnitude = bits & (std::numeric_limits<Bits>::max() >> 1);
    if (magnitude > infinity) return encode_integer(sink, quiet_nan);
    encode_integer(sink, magnitude == 0 ? magnitude : bits);
}

template <class Sink, class T>
void encode_unordered(Sink& sink, const std::vector<T>& list) {
    if (std::is_sorted(list.begin(), list.end(), CanonicalOrder{})) return encode(sink, list);
    std::vector<T> sorted = list;
    std::sort(sorted.begin(), sorted.end(), CanonicalOrder{});
    encode(sink, sorted);
}

template <class T>
bool is_blank(const T& value) {
    if constexpr (Vector<T>) {
        return value.empty();
    } else if constexpr (std::is_scalar_v<T>) {
        return value == T{};
    } else {
        return encoded(value) == encoded(T{});
    }
}

template <class Sink, class T>
void encode_fields(Sink& sink, const T& value) {
    for_each_field<T>([&]<class Row>(const Row& row) {
        if (!row.is_hashed) return;
        if (row.is_addition) {
            if (is_blank(value.*row.member)) return;
            encode(sink, row.name);
        }
        if constexpr (Vector<typename Row::Value>) {
            if (row.is_unordered) return encode_unordered(sink, value.*row.member);
        }
        encode(sink, value.*row.member);
    });
}

}  // namespace detail

/// Appends the canonical encoding of `value` to `sink`, which is anything with `append(std::string_view)`.
/// Use fixed-width integers: `long` and `size_t` differ between platforms.
template <class Sink, class T>
void encode(Sink& sink, const T& value) {
    if constexpr (std::integral<T>) {
        detail::encode_integer(sink, value);
    } else if constexpr (std::floating_point<T>) {
        detail::encode_float(sink, value);
    } else if constexpr (NamedEnum<T>) {
        encode(sink, name_of(value));
    } else if constexpr (std::is_enum_v<T>) {
        encode(sink, static_cast<std::underlying_type_t<T>>(value));
    } else if constexpr (std::convertible_to<const T&, std::string_view>) {
        const std::string_view text = value;
        encode(sink, static_cast<std::uint64_t>(text.size()));
        sink.append(text);
    } else if constexpr (List<T>) {
        encode(sink, static_cast<std::uint64_t>(value.size()));
        for (const typename T::value_type& element : value) encode(sink, element);
    } else if constexpr (Optional<T>) {
        encode(sink, value.has_value());
        if (value) encode(sink, *value);
    } else if constexpr (Variant<T>) {
        encode(sink, static_cast<std::uint8_t>(value.index()));
        std::visit([&](const auto& held) { encode(sink, held); }, value);
    } else {
        static_assert(Described<T>, "give this type a field list: see shaderc_cook/fields.hpp");
        detail::encode_fields(sink, value);
    }
}

/// Sorts every unordered list inside `value` into its canonical order. The hash does not change.
template <class T>
void normalize(T& value) {
    if constexpr (List<T>) {
        for (auto& element : value) normalize(element);
    } else if constexpr (Optional<T>) {
        if (value) normalize(*value);
    } else if constexpr (Described<T>) {
        for_each_field<T>([&]<class Row>(const Row& row) {
            auto& held = value.*row.member;
            normalize(held);
            if constexpr (Vector<typename Row::Value>) {
                if (row.is_unordered && !std::is_sorted(held.begin(), held.end(), CanonicalOrder{})) {
                    std::stable_sort(held.begin(), held.end(), CanonicalOrder{});
                }
            }
        });
    }
}

/// 64-bit FNV-1a.
class StableHasher {
public:
    /// Hashes raw bytes, with no length in front.
    constexpr StableHasher& append(std::string_view bytes) {
        std::uint64_t state = state_;
        for (const char byte : bytes) state = (state ^ static_cast<unsigned char>(byte)) * 0x100000001B3;
        state_ = state;
        return *this;
    }

    /// Hashes the canonical encoding of each value.
    template <class... Values>
    StableHasher& add(const Values&... values) {
        (encode(*this, values), ...);
        return *this;
    }

    [[nodiscard]] constexpr std::uint64_t hash() const { return state_; }

private:
    std::uint64_t state_ = 0xCBF29CE484222325;
};

template <class T>
std::uint64_t stable_hash(const T& value) {
    return StableHasher{}.add(value).hash();
}

/// Of raw bytes, as `spirvHash` is.
constexpr std::uint64_t hash_of_bytes(std::string_view bytes) { return StableHasher{}.append(bytes).hash(); }

/// The spelling of a hash in JSON: 16 lower-case hex digits.
inline std::string to_hex(std::uint64_t hash) {
    std::string digits(16, '0');
    for (auto digit = digits.rbegin(); digit != digits.rend(); ++digit, hash >>= 4) {
        *digit = "0123456789abcdef"[hash & 15];
    }
    return digits;
}

}  // namespace shaderc_cook
