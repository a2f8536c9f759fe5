#include "compiler/glsl/info_log.hpp"

#include <charconv>

#include "compiler/glsl/shield.hpp"
#include "compiler/toolchain.hpp"
#include "runtime/strings.hpp"

namespace shaderc_cook {
namespace {

constexpr std::size_t max_diagnostics_of_a_kind = 100;
constexpr std::string_view unknown_extension = "'#extension' : extension not supported: ";

bool take_prefix(std::string_view& text, std::string_view prefix) {
    const bool found = text.starts_with(prefix);
    if (found) text.remove_prefix(prefix.size());
    return found;
}

/// Takes "name:line: " from the front of `text`. A name from `#line` may hold colons, or be a source string's number.
void take_location(std::string_view& text, Diagnostic& diagnostic) {
    for (std::size_t colon = text.find(':'); colon != std::string_view::npos; colon = text.find(':', colon + 1)) {
        std::uint32_t line = 0;
        const auto [end, error] = std::from_chars(text.data() + colon + 1, text.data() + text.size(), line);
        const std::string_view rest = text.substr(static_cast<std::size_t>(end - text.data()));
        if (error != std::errc{} || (rest != ":" && !rest.starts_with(": "))) continue;
        const std::string_view name = text.substr(0, colon);
        if (name.starts_with('-') && name.find_first_not_of("0123456789", 1) == std::string_view::npos) {
            diagnostic.message = "in a define given as an option: ";
        } else {
            diagnostic.file = name;
            diagnostic.line = line;
        }
        text = trimmed(rest.substr(1));
        return;
    }
}

std::string reworded(std::string_view text) {
    if (take_prefix(text, unknown_extension)) {
        return concat("the extension ", text, " needs a newer glslang than the ", glslang_version(),
                      " that this shaderc-cook was built with, or is misspelled");
    }
    if (text.starts_with(concat('\'', shield_mark, '\''))) return "a non-ASCII character stands outside a comment";
    take_prefix(text, "'' : ");
    return unshield(trimmed(text));
}

}  // namespace

std::vector<Diagnostic> parse_info_log(std::string_view log, const std::optional<Diagnostic>& include_failure) {
    std::vector<Diagnostic> diagnostics;
    std::size_t errors = 0;
    std::size_t warnings = 0;
    for (std::string_view text : split(log, '\n')) {
        text = trimmed(text);
        if (text.empty() || text.contains(pragma_once_warning) ||
            text.contains("compilation errors.  No code generated") || text.contains("'' : compilation terminated")) {
            continue;
        }
        if (text.starts_with("Warning, (version, profile) forced")) {
            diagnostics.push_back({{}, 0, concat("-std: ", text.substr(text.find('('))), Severity::warning});
            continue;
        }
        const bool is_error = take_prefix(text, "ERROR: ") || take_prefix(text, "INTERNAL ERROR: ") ||
                              take_prefix(text, "UNIMPLEMENTED: ");
        if (!is_error && !take_prefix(text, "WARNING: ")) {
            if (!diagnostics.empty()) append(diagnostics.back().message, ' ', unshield(text));
            continue;
        }
        if (++(is_error ? errors : warnings) > max_diagnostics_of_a_kind) continue;
        Diagnostic& diagnostic = diagnostics.emplace_back();
        diagnostic.severity = is_error ? Severity::error : Severity::warning;
        take_location(text, diagnostic);
        if (include_failure && text.starts_with("'#include' : Could not process")) {
            diagnostic.message = include_failure->message;
            if (!include_failure->file.empty()) diagnostic = *include_failure;
            break;
        }
        diagnostic.message += reworded(text);
        if (is_error && text.starts_with(unknown_extension)) break;
    }
    return diagnostics;
}

}  // namespace shaderc_cook
