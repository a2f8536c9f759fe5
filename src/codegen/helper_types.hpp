// The templates that generated structs are made of.
#pragma once

#include <string_view>

namespace shaderc_cook {

inline constexpr std::string_view helper_types =
    R"(/// An array element or matrix column that takes more room on the GPU than it needs.
template <class T, ::std::size_t Stride>
struct Padded {
    T value{};
    ::std::uint8_t padding[Stride - sizeof(T)]{};
};

/// An array whose last element has no padding, because the scalar layout puts the next member there.
template <class T, ::std::size_t Stride, ::std::size_t Count>
struct Clipped {
    Padded<T, Stride> first[Count - 1]{};
    T last{};

    constexpr T& operator[](::std::size_t i) { return i + 1 < Count ? first[i].value : last; }
    constexpr const T& operator[](::std::size_t i) const { return i + 1 < Count ? first[i].value : last; }
};

/// The bits of an IEEE half.
struct Float16 {
    ::std::uint16_t bits{};
};

/// The bits of a bfloat16_t, a floate4m3_t and a floate5m2_t.
struct BFloat16 {
    ::std::uint16_t bits{};
};
struct FloatE4M3 {
    ::std::uint8_t bits{};
};
struct FloatE5M2 {
    ::std::uint8_t bits{};
};
)";

inline constexpr std::string_view alignment_helpers = R"(
/// Holds a T where the GPU's layout does not give it the alignment that it asks for. Assign to it, or convert it back.
template <class T>
struct Unaligned {
    ::std::uint8_t bytes[sizeof(T)]{};

    Unaligned() = default;
    Unaligned(const T& value) { ::std::memcpy(bytes, static_cast<const void*>(&value), sizeof(T)); }
    operator T() const {
        T value{};
        ::std::memcpy(static_cast<void*>(&value), bytes, sizeof(T));
        return value;
    }
};

template <class T, ::std::size_t Alignment>
using Fitted = ::std::conditional_t<alignof(T) <= Alignment, T, Unaligned<T>>;
)";

inline constexpr std::string_view twin_helper = R"(
namespace support {
/// Between two structs that differ only in the padding at their ends.
template <class To, class From>
To resized(const From& from) {
    To to{};
    ::std::memcpy(static_cast<void*>(&to), static_cast<const void*>(&from), sizeof(To) < sizeof(From) ? sizeof(To) : sizeof(From));
    return to;
}
}  // namespace support
)";

/// No struct can have one of these as its plain name.
inline constexpr std::string_view helper_names =
    "Padded Clipped Float16 BFloat16 FloatE4M3 FloatE5M2 Unaligned Fitted support";

}  // namespace shaderc_cook
