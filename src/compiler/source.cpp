#include "compiler/source.hpp"

#include "compiler/glsl/shield.hpp"
#include "compiler/options.hpp"
#include "runtime/diagnostics.hpp"
#include "runtime/text.hpp"

namespace shaderc_cook {
namespace {

/// In Shift-JIS, Big5 and GBK a character's second byte can be a backslash. At the end of a `//` comment it would
/// swallow the next line of code, so it gets a space after it.
void disarm_legacy_backslashes(std::string& text) {
    std::string disarmed;
    std::size_t copied = 0;
    for (std::size_t at = text.find("\\\n", 1); at != std::string::npos; at = text.find("\\\n", at + 2)) {
        if (static_cast<unsigned char>(text[at - 1]) < 0x80) continue;
        const std::size_t line = text.rfind('\n', at) + 1;
        if (is_utf8(std::string_view(text).substr(line, at - line))) continue;
        disarmed.append(text, copied, at + 1 - copied).append(" ");
        copied = at + 1;
    }
    if (copied != 0) text = disarmed.append(text, copied);
}

std::string_view skip_blanks_and_comments(std::string_view text) {
    for (text = trimmed(text); text.starts_with("//") || text.starts_with("/*"); text = trimmed(text)) {
        const std::string_view closer = text[1] == '/' ? "\n" : "*/";
        const std::size_t end = text.find(closer, 2);
        if (end == std::string_view::npos) return {};
        text.remove_prefix(end + closer.size());
    }
    return text;
}

}  // namespace

Source source_from(std::string_view bytes, SourceIdentity identity) {
    if (bytes.size() > max_source_bytes)
        return {true, identity, {}, fault("the file is larger than the limit of ", max_source_bytes >> 20, " MiB")};
    auto text = decode_text(bytes);
    if (!text) return {true, identity, {}, text.error()};
    disarm_legacy_backslashes(*text);
    return {true, identity, shield_text(std::move(*text))};
}

std::string version_of(std::string_view text) {
    text = skip_blanks_and_comments(text);
    if (!text.starts_with('#')) return {};
    text = trimmed(text.substr(1));
    if (!text.starts_with("version")) return {};
    text = trimmed(text.substr(7, text.find_first_of("\n/") - 7));
    return std::string(text.ends_with("core") ? trimmed(text.substr(0, text.size() - 4)) : text);
}

std::string version_of(std::string_view text, const CompileOptions& options) {
    return options.standard.empty() ? version_of(text) : version_of_standard(options.standard);
}

}  // namespace shaderc_cook
