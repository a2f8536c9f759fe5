#include "codegen/cpp_text.hpp"

#include "runtime/strings.hpp"

namespace shaderc_cook {

namespace {

bool is_keyword(std::string_view name) {
    static const std::vector<std::string_view> words = split(
        "alignas alignof and and_eq asm auto bitand bitor bool break case catch char char8_t char16_t char32_t class "
        "compl concept const consteval constexpr constinit const_cast continue contract_assert co_await co_return "
        "co_yield decltype default delete do double dynamic_cast else enum explicit export extern false float for "
        "friend goto if inline int long mutable namespace new noexcept not not_eq nullptr operator or or_eq private "
        "protected public register reinterpret_cast requires return short signed sizeof static static_assert "
        "static_cast struct switch template this thread_local throw true try typedef typeid typename typeof union "
        "unsigned using virtual void volatile wchar_t while xor xor_eq _Alignas _Alignof _Atomic _BitInt _Bool "
        "_Complex _Decimal32 _Decimal64 _Decimal128 _ExtInt _Float16 _Float32 _Float64 _Float128 _Generic _Imaginary "
        "_Nonnull _Noreturn _Nullable "
        "_Pragma _Static_assert _Thread_local",
        ' ');
    static const std::set<std::string_view> keywords(words.begin(), words.end());
    return keywords.contains(name);
}

/// Comments, string literals and directives have none that a macro could replace.
std::set<std::string_view> identifiers_in(std::string_view code) {
    std::set<std::string_view> identifiers;
    for (std::string_view line : split(code, '\n')) {
        for (std::size_t at = 0; at < line.size() && line[at] != '#' && line.substr(at, 2) != "//";) {
            const std::size_t start = at++;
            if (line[start] == '"') {
                while (at < line.size() && line[at] != '"') at += line[at] == '\\' ? 2U : 1U;
                ++at;
            } else if (is_word_character(line[start])) {
                while (at < line.size() && is_word_character(line[at])) ++at;
                if (!is_digit(line[start])) identifiers.insert(line.substr(start, at - start));
            }
        }
    }
    return identifiers;
}

}  // namespace

bool is_reserved_in_cpp(std::string_view name) {
    static const std::vector<std::string_view> words = split(
        "std errno stdin stdout stderr linux unix i386 near far small interface pascal NULL EOF NAN INFINITY DOMAIN "
        "DEBUG "
        "NDEBUG TRUE FALSE ERROR OPAQUE TRANSPARENT IN OUT None Always Status Bool",
        ' ');
    static const std::set<std::string_view> reserved(words.begin(), words.end());
    // The limits of <cstdint>, <climits> and <cfloat>, and the constants of <cmath>.
    static const std::vector<std::string_view> typed = split(
        "INT UINT SIZE PTRDIFF WCHAR WINT SIG CHAR SCHAR UCHAR SHRT USHRT LONG ULONG LLONG ULLONG RAND PATH NAME LINE",
        ' ');
    const bool is_limit =
        (name.ends_with("_MAX") || name.ends_with("_MIN") || name.ends_with("_WIDTH") || name == "CHAR_BIT") &&
        std::ranges::any_of(typed, [&](std::string_view type) { return name.starts_with(type); });
    const auto starts_macro = [&](std::string_view prefix) { return name.starts_with(prefix) && !name.ends_with('_'); };
    return is_keyword(name) || reserved.contains(name) || is_limit || starts_macro("M_") || starts_macro("FLT_") ||
           starts_macro("DBL_") || starts_macro("HUGE_");
}

std::string cpp_identifier(std::string_view name) {
    std::string identifier = name.empty() || is_digit(name[0]) || name.starts_with("__") ? "n" : "";
    for (const char c : name) {
        if (is_word_character(c)) {
            identifier += c;
        } else {
            identifier += identifier.ends_with('_') ? "x" : "_";  // Two underscores in a row are reserved.
        }
    }
    return is_reserved_in_cpp(identifier) ? identifier + '_' : identifier;
}

std::string cpp_string(std::string_view text) {
    std::string literal = "\"";
    for (std::size_t i = 0; i < text.size(); ++i) {
        const auto byte = static_cast<unsigned char>(text[i]);
        if (byte == '\n') {
            literal += i + 1 < text.size() ? "\\n\"\n    \"" : "\\n";
        } else if (byte == '"' || byte == '\\' || byte == '?') {
            append(literal, '\\', text[i]);
        } else if (byte < ' ' || byte > '~') {
            append(literal, '\\', byte >> 6, byte >> 3 & 7, byte & 7);
        } else {
            literal += text[i];
        }
    }
    return literal + '"';
}

std::string shielded_from_macros(std::string_view code) {
    std::string before;
    std::string after;
    for (const std::string_view name : identifiers_in(code)) {
        if (is_keyword(name) || name == "offsetof" || name == "defined") continue;
        append(before, "#pragma push_macro(\"", name, "\")\n#undef ", name, '\n');
        append(after, "#pragma pop_macro(\"", name, "\")\n");
    }
    return concat("// Macros that are named like anything below are set aside until its end.\n", before, code, after);
}

std::string NameScope::take(std::string_view wanted) {
    std::string name = cpp_identifier(wanted);
    return name == wanted && taken_.insert(name).second ? name : make_up(name);
}

std::string NameScope::make_up(std::string_view wanted) {
    const std::string base = cpp_identifier(wanted);
    std::string name = base;
    for (int number = 2; reserved_.contains(name) || !taken_.insert(name).second; ++number)
        name = concat(base, base.ends_with('_') ? "" : "_", number);
    return name;
}

}  // namespace shaderc_cook
