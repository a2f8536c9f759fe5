#include "cli/console.hpp"

#include "platform/machine.hpp"
#include "platform/paths.hpp"
#include "runtime/strings.hpp"
#include "shaderc_cook/stable_hash.hpp"

namespace shaderc_cook {
namespace {

using namespace std::chrono_literals;

void replace_all(std::string& text, std::string_view from, std::string_view to) {
    for (std::size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size())
        text.replace(at, from.size(), to);
}

std::string github_escaped(std::string_view text, std::string_view special) {
    std::string escaped;
    for (const char c : text) {
        if (c == '%' || special.contains(c)) {
            const auto byte = static_cast<unsigned char>(c);
            append(escaped, '%', "0123456789ABCDEF"[byte >> 4], "0123456789ABCDEF"[byte & 15]);
        } else {
            escaped += c;
        }
    }
    return printable(escaped);
}

std::string github_annotation(const Diagnostic& diagnostic) {
    std::string text = concat("::", diagnostic.severity == Severity::note ? "notice" : name_of(diagnostic.severity));
    if (!diagnostic.file.empty()) append(text, " file=", github_escaped(diagnostic.file, "\r\n:,"));
    if (!diagnostic.file.empty() && diagnostic.line != 0) append(text, ",line=", diagnostic.line);
    return concat(text, "::", github_escaped(diagnostic.message, "\r\n"), '\n');
}

}  // namespace

std::string printable(std::string_view text) {
    std::string shown;
    for (const char c : text) {
        const auto byte = static_cast<unsigned char>(c);
        if ((byte < ' ' && c != '\t') || byte == 0x7F) {
            append(shown, "\\x", to_hex(byte).substr(14));
        } else {
            shown += c;
        }
    }
    // CI runners take these for commands wherever they stand in a line.
    replace_all(shown, "##[", "## [");
    replace_all(shown, "##vso[", "## vso[");
    return trimmed(shown).starts_with("::") ? "./" + shown : shown;
}

Console::Console(ConsoleStyle style)
    : style_(std::move(style)),
      is_terminal_(style_.transcript == nullptr && standard_error_is_terminal() &&
                   environment_variable("TERM") != "dumb"),
      has_colour_(is_terminal_ && style_.format == DiagnosticFormat::gcc && environment_variable("NO_COLOR").empty()) {}

std::string Console::shown_path(const std::string& path) const { return shown_from(style_.base_folder, path); }

std::string Console::shown_text(std::string text) const {
    if (style_.base_folder.empty() || is_root(style_.base_folder)) return text;
    const std::string prefix = style_.base_folder + '/';
    for (std::size_t at = 0; (at = text.find(prefix, at)) != std::string::npos;) {
        const bool starts_path = at == 0 || text[at - 1] == ' ' || text[at - 1] == '"';
        if (starts_path) {
            text.erase(at, prefix.size());
        } else {
            ++at;
        }
    }
    return text;
}

Diagnostic Console::shown(Diagnostic diagnostic) const {
    diagnostic.file = shown_path(diagnostic.file);
    diagnostic.message = shown_text(std::move(diagnostic.message));
    return diagnostic;
}

std::string Console::painted(std::string_view text, std::string_view attributes) const {
    return has_colour_ ? concat("\x1B[", attributes, 'm', text, "\x1B[0m") : std::string(text);
}

void Console::write(const std::string& text) {
    if (style_.transcript != nullptr) return append(*style_.transcript, text);
    const std::string whole = (std::exchange(is_progress_shown_, false) ? "\r\x1B[K" : "") + text;
    std::ignore = write_to(StandardStream::error, whole);
}

void Console::diagnose(const Diagnostic& diagnostic) {
    const Diagnostic local = shown(diagnostic);
    if (style_.format == DiagnosticFormat::github) return write(github_annotation(local));
    std::string place = local.file.empty() ? "shaderc-cook" : printable(local.file);
    if (style_.format == DiagnosticFormat::msvc && !local.file.empty()) {
        append(place, '(', std::max(local.line, 1U), ')');
    } else if (local.line != 0) {
        append(place, ':', local.line);
    }
    constexpr std::array<std::string_view, 3> colours{"1;31", "1;35", "1;36"};
    std::string text =
        concat(painted(place + ':', "1"), ' ',
               painted(concat(local.severity, ':'), colours.at(static_cast<std::size_t>(local.severity))), ' ',
               printable(local.message), '\n');
    if (!trimmed(local.excerpt).empty()) {
        const std::string number = concat(local.line);
        append(text, std::string(5 - std::min<std::size_t>(number.size(), 5), ' '), number, " | ",
               printable(local.excerpt), '\n');
    }
    write(text);
}

void Console::say(std::string_view text) { write(printable(shown_text(std::string(text))) + '\n'); }

void Console::summarize(std::string_view text, bool is_success) {
    if (style_.is_quiet && is_success) return;
    write(concat(painted("shaderc-cook:", is_success ? "1;32" : "1;31"), ' ', printable(shown_text(std::string(text))),
                 '\n'));
}

void Console::show_progress(std::size_t done, std::size_t total) {
    const auto now = std::chrono::steady_clock::now();
    if (done <= 1 || done < last_done_) next_progress_ = now + 200ms;
    last_done_ = done;
    if (!is_terminal_ || style_.is_quiet || now < next_progress_) return;
    next_progress_ = now + 80ms;
    write(concat("compiling ", done, " of ", total));
    is_progress_shown_ = true;
}

bool Console::print(std::string_view text) {
    if (style_.transcript != nullptr) {
        *style_.transcript += text;
        return true;
    }
    const auto written = write_to(StandardStream::output, text);
    if (!written) diagnose(written.error().while_trying("write to standard output", ""));
    return static_cast<bool>(written);
}

}  // namespace shaderc_cook
