#include "runtime/text.hpp"

#include <algorithm>

#include <utf8.h>

#include "runtime/diagnostics.hpp"

namespace shaderc_cook {
namespace {

Result<std::string> from_utf16(std::string_view bytes, bool big_endian) {
    const Diagnostic damaged = fault("the file has a UTF-16 byte order mark but is not valid UTF-16");
    if (bytes.size() % 2 != 0) return damaged;
    std::u16string units(bytes.size() / 2, u'\0');
    for (std::size_t i = 0; i < units.size(); ++i) {
        const auto first = static_cast<unsigned char>(bytes[2 * i]);
        const auto second = static_cast<unsigned char>(bytes[2 * i + 1]);
        units[i] = static_cast<char16_t>(big_endian ? first << 8 | second : second << 8 | first);
    }
    try {
        return utf8::utf16to8(units);
    } catch (const utf8::exception&) {
        return damaged;
    }
}

Result<std::string> without_byte_order_mark(std::string_view bytes) {
    if (bytes.starts_with("\xFF\xFE")) return from_utf16(bytes.substr(2), false);
    if (bytes.starts_with("\xFE\xFF")) return from_utf16(bytes.substr(2), true);
    while (bytes.starts_with("\xEF\xBB\xBF")) bytes.remove_prefix(3);
    return std::string(bytes);
}

void end_lines_with_lf(std::string& text) {
    std::size_t kept = text.find('\r');
    if (kept == std::string::npos) return;
    for (std::size_t i = kept; i < text.size(); ++i) {
        if (text[i] == '\r' && text[i + 1] == '\n') continue;
        text[kept++] = text[i] == '\r' ? '\n' : text[i];
    }
    text.resize(kept);
}

}  // namespace

Result<std::string> decode_text(std::string_view bytes) {
    auto text = without_byte_order_mark(bytes);
    if (!text) return text;
    end_lines_with_lf(*text);
    if (const std::size_t nul = text->find('\0'); nul != std::string::npos) {
        return Diagnostic{.line = line_at(*text, nul),
                          .message =
                              "the file contains a NUL byte: it is damaged, binary, UTF-32, or UTF-16 without "
                              "a byte order mark; save it as UTF-8"};
    }
    return text;
}

bool is_utf8(std::string_view text) { return utf8::is_valid(text.begin(), text.end()); }

Result<void> check_json_name(std::string_view name) {
    if (is_utf8(name)) return {};
    return fault('"', name, "\" is not UTF-8, so JSON cannot hold it; rename it");
}

std::uint32_t line_at(std::string_view text, std::size_t offset) {
    text = text.substr(0, offset);
    return 1 + static_cast<std::uint32_t>(std::count(text.begin(), text.end(), '\n'));
}

std::string excerpt_of(std::string_view text, std::uint32_t line) {
    constexpr std::size_t longest = 200;
    if (line == 0) return {};
    for (; line > 1; --line) {
        const std::size_t end = text.find('\n');
        if (end == std::string_view::npos) return {};
        text.remove_prefix(end + 1);
    }
    text = text.substr(0, text.find('\n'));
    return text.size() > longest ? std::string(text.substr(0, longest)) + "..." : std::string(text);
}

}  // namespace shaderc_cook
