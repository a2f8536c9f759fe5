#include "runtime/strings.hpp"

#include <numeric>

#include "shaderc_cook/result.hpp"

namespace shaderc_cook {
namespace {

char lower_letter(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c; }

std::size_t edit_distance(std::string_view a, std::string_view b) {
    std::vector<std::size_t> row(b.size() + 1);
    std::iota(row.begin(), row.end(), std::size_t{0});
    for (const char letter : a) {
        std::size_t diagonal = row[0]++;
        for (std::size_t j = 1; j < row.size(); ++j) {
            const std::size_t replaced = diagonal + (lower_letter(letter) == lower_letter(b[j - 1]) ? 0 : 1);
            diagonal = std::exchange(row[j], std::min({replaced, row[j] + 1, row[j - 1] + 1}));
        }
    }
    return row.back();
}

}  // namespace

std::vector<std::string_view> split(std::string_view text, char separator) {
    std::vector<std::string_view> parts;
    for (std::size_t end = text.find(separator); end != std::string_view::npos; end = text.find(separator)) {
        parts.push_back(text.substr(0, end));
        text.remove_prefix(end + 1);
    }
    parts.push_back(text);
    return parts;
}

std::string_view trimmed(std::string_view text) {
    constexpr std::string_view blanks = " \t\r\n\f\v";
    const std::size_t first = text.find_first_not_of(blanks);
    if (first == std::string_view::npos) return {};
    return text.substr(first, text.find_last_not_of(blanks) - first + 1);
}

std::string lower_case(std::string_view text) {
    std::string lower(text);
    std::transform(lower.begin(), lower.end(), lower.begin(), lower_letter);
    return lower;
}

bool ends_with_any_case(std::string_view text, std::string_view lower_case_suffix) {
    return text.size() >= lower_case_suffix.size() &&
           std::equal(lower_case_suffix.rbegin(), lower_case_suffix.rend(), text.rbegin(),
                      [](char wanted, char found) { return wanted == lower_letter(found); });
}

std::string_view nearest(std::string_view word, std::span<const std::string_view> candidates) {
    word = word.substr(0, 256);  // Bounds the quadratic work.
    return *std::min_element(candidates.begin(), candidates.end(), [&](std::string_view a, std::string_view b) {
        return edit_distance(word, a) < edit_distance(word, b);
    });
}

std::string to_string(const Diagnostic& diagnostic) {
    std::string text = diagnostic.file;
    if (diagnostic.line != 0) append(text, text.empty() ? "line " : ":", diagnostic.line);
    append(text, text.empty() ? "" : ": ", diagnostic.severity, ": ", diagnostic.message);
    return text;
}

}  // namespace shaderc_cook
