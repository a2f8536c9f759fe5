// Building and comparing the strings of messages.
#pragma once

#include <algorithm>
#include <concepts>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "shaderc_cook/fields.hpp"

namespace shaderc_cook {

/// Appends strings, characters, integers and named enums.
template <class... Parts>
void append(std::string& text, const Parts&... parts) {
    const auto append_one = [&]<class Part>(const Part& part) {
        if constexpr (NamedEnum<Part>) {
            text += name_of(part);
        } else if constexpr (std::integral<Part> && !std::same_as<Part, char>) {
            text += std::to_string(part);
        } else {
            text += part;
        }
    };
    (append_one(parts), ...);
}

template <class... Parts>
std::string concat(const Parts&... parts) {
    std::string text;
    append(text, parts...);
    return text;
}

template <class Range>
std::string join(const Range& parts, std::string_view separator) {
    std::string text;
    std::string_view before;
    for (const auto& part : parts) append(text, std::exchange(before, separator), part);
    return text;
}

/// "1 stage", "2 stages".
inline std::string counted(std::size_t count, std::string_view noun) {
    return concat(count, ' ', noun, count == 1 ? "" : "s");
}

std::vector<std::string_view> split(std::string_view text, char separator);
std::string_view trimmed(std::string_view text);

/// ASCII only, like everything below: the result never depends on the locale.
std::string lower_case(std::string_view text);
bool ends_with_any_case(std::string_view text, std::string_view lower_case_suffix);

constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
constexpr bool is_word_character(char c) {
    return is_digit(c) || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_';
}
inline bool is_identifier(std::string_view text) {
    return !text.empty() && !is_digit(text[0]) && std::ranges::all_of(text, is_word_character);
}

/// The candidate that the fewest edits turn `word` into. `candidates` must not be empty.
std::string_view nearest(std::string_view word, std::span<const std::string_view> candidates);

}  // namespace shaderc_cook
