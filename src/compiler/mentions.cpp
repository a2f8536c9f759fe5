#include "compiler/mentions.hpp"

#include <functional>
#include <utility>

#include "runtime/strings.hpp"

namespace shaderc_cook {
namespace {

/// Far below the length at which glslang refuses a token.
constexpr std::size_t longest_plain_token = 200;

/// Hex digits, and the letters of prefixes and suffixes.
constexpr std::string_view capitals_in_numbers = "ABCDEFHLSUX";

constexpr bool is_capital(char c) { return c >= 'A' && c <= 'Z'; }

constexpr bool starts_known_token(char c) { return is_capital(c) || c == '_'; }

std::string with_lines_joined(std::string_view text) {
    std::string joined;
    for (std::size_t at = 0; (at = text.find("\\\n")) != std::string_view::npos; text.remove_prefix(at + 2))
        joined += text.substr(0, at);
    return joined.append(text);
}

/// Such as 0, -12 or 0.25. Any other number might be out of range or need an extension.
bool is_plain_number(std::string_view text) {
    if (text.starts_with('-')) text.remove_prefix(1);
    const bool is_octal = text.size() > 1 && text[0] == '0' && text[1] != '.';
    const auto digits = static_cast<std::size_t>(std::ranges::count_if(text, is_digit));
    const bool has_point = text.contains('.');
    return !is_octal && digits != 0 && digits < 10 && text.size() == digits + (has_point ? 1 : 0);
}

/// Whether its own `#define` line is sure to pass without a word. The capital sets it apart from the text that we add
/// to a stage.
bool is_plain(const Define& define) {
    const auto& [name, value] = define;
    return is_identifier(name) && is_capital(name[0]) && !name.starts_with("GL_") && name != "VULKAN" &&
           std::max(name.size(), value.size()) <= longest_plain_token &&
           (value.empty() || is_identifier(value) || is_plain_number(value));
}

bool any_holds(std::span<const Vocabulary* const> texts, std::string_view token) {
    return std::ranges::any_of(texts, [&](const Vocabulary* text) { return text->may_hold(token); });
}

/// Whether the name is a row of their tokens. Any digit may be one, and so may all that starts in lower case.
bool can_be_pasted(std::span<const Vocabulary* const> texts, std::string_view name) {
    std::vector<bool> is_reached(name.size() + 1);
    is_reached[0] = true;
    for (std::size_t at = 0; at < name.size(); ++at) {
        if (!is_reached[at]) continue;
        if (!is_digit(name[at]) && !starts_known_token(name[at])) return true;
        if (is_digit(name[at])) is_reached[at + 1] = true;
        for (std::size_t end = at + 1; end <= name.size(); ++end) {
            if (any_holds(texts, name.substr(at, end - at))) is_reached[end] = true;
        }
    }
    return is_reached.back();
}

}  // namespace

Vocabulary Vocabulary::everything() {
    Vocabulary all;
    all.has_everything_ = true;
    return all;
}

void Vocabulary::add(std::string_view text) {
    add_words(text);
    // Whether a backslash continues a line depends on the version and the extensions, so both readings count.
    if (text.contains("\\\n")) add_words(with_lines_joined(text));
}

void Vocabulary::add_words(std::string_view text) {
    pastes_tokens_ = pastes_tokens_ || text.contains("##");
    for (std::size_t start = 0, end = 0; start < text.size(); start = end + 1) {
        for (end = start; end < text.size() && is_word_character(text[end]);) ++end;
        if (end == start) continue;
        const bool may_start_as_number =
            is_digit(text[start]) || (start > 1 && text[start - 1] == '.' && is_digit(text[start - 2]));
        add_token(text.substr(start, end - start));
        // A number may end anywhere, as in 1uFOG or 1.fFOG, and its own letters may be pasted.
        for (std::size_t at = start; may_start_as_number && at < end; ++at) {
            add_token(text.substr(at, end - at));
            if (capitals_in_numbers.contains(text[at])) add_token(text.substr(at, 1));
        }
    }
}

void Vocabulary::add_token(std::string_view token) {
    if (starts_known_token(token[0]) && token.size() <= longest_plain_token && !words_.contains(token))
        words_.emplace(token);
}

bool may_ignore_defines(const CompileOptions& options) {
    // A name with two underscores gets a warning, whose line depends on the defines before it.
    const auto is_reserved = [](const Define& define) { return define.name.contains("__"); };
    return options.debug == DebugInfo::none && std::ranges::any_of(options.defines, is_plain) &&
           std::ranges::none_of(options.defines, is_reserved);
}

std::vector<Define> defines_that_count(const std::vector<Define>& defines, std::span<const Vocabulary* const> files) {
    Vocabulary definitions;
    std::vector<const Vocabulary*> all(files.begin(), files.end());
    all.push_back(&definitions);
    std::vector<bool> counts(defines.size());
    for (bool has_grown = true; std::exchange(has_grown, false);) {
        const bool may_paste = std::ranges::any_of(all, std::mem_fn(&Vocabulary::pastes_tokens));
        for (std::size_t i = 0; i < defines.size(); ++i) {
            const auto& define = defines[i];
            if (counts[i]) continue;
            if (is_plain(define) && !any_holds(all, define.name) && !(may_paste && can_be_pasted(all, define.name)))
                continue;
            counts[i] = true;
            if (is_plain(define) && is_plain_number(define.value)) continue;
            definitions.add(concat(define.name, ' ', define.value));
            has_grown = true;
        }
    }
    std::vector<Define> counted;
    for (std::size_t i = 0; i < defines.size(); ++i) {
        if (counts[i]) counted.push_back(defines[i]);
    }
    return counted;
}

}  // namespace shaderc_cook
