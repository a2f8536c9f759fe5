#include "compiler/source.hpp"

#include "compiler/glsl/shield.hpp"
#include "platform/folders.hpp"
#include "platform/paths.hpp"
#include "runtime/strings.hpp"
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

Source read_source(const std::string& path) {
    const auto contents = read_file(path, max_source_bytes);
    if (!contents) {
        const FileStamp stamp = stamp_of(path);
        if (stamp.kind != FileKind::regular && stamp.kind != FileKind::inaccessible) return {stamp.kind};
        return {FileKind::regular, {unreadable_file, stamp.id}, {}, contents.error()};
    }
    const FileState state{digest_of_bytes(contents->bytes), contents->stamp.id};
    auto text = decode_text(contents->bytes);
    if (!text) return {FileKind::regular, state, {}, text.error()};
    disarm_legacy_backslashes(*text);
    return {FileKind::regular, state, shield_text(std::move(*text))};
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

std::shared_ptr<const Source> SourceCache::load(const std::string& path) {
    constexpr std::size_t budget = std::size_t{16} << 20;
    if (const auto known = sources_.find(path); known != sources_.end()) return known->second;
    if (bytes_held_ > budget) {
        sources_.clear();
        bytes_held_ = 0;
    }
    announce(path);
    auto source = std::make_shared<const Source>(read_source(path));
    bytes_held_ += path.size() + source->text.size();
    return sources_[path] = source;
}

std::string SourceCache::in_other_case(const std::string& path) {
    if (stamp_of(path).kind != FileKind::missing) return path;
    const std::string folder = path.size() > 1 ? in_other_case(std::string(folder_of(path))) : "";
    const auto [listing, is_new] = listings_.try_emplace(folder);
    if (const auto entries = is_new ? list_folder(folder) : Diagnostic{}) {
        for (const FolderEntry& entry : *entries) listing->second.emplace(lower_case(entry.name), entry.name);
    }
    const auto name = listing->second.find(lower_case(file_name_of(path)));
    return name == listing->second.end() ? "" : join_path(folder, name->second);
}

void SourceCache::clear() {
    listings_.clear();
    sources_.clear();
    bytes_held_ = 0;
}

std::string version_of(std::string_view text) {
    text = skip_blanks_and_comments(text);
    if (!text.starts_with('#')) return {};
    text = trimmed(text.substr(1));
    if (!text.starts_with("version")) return {};
    text = trimmed(text.substr(7, text.find_first_of("\n/") - 7));
    return std::string(text.ends_with("core") ? trimmed(text.substr(0, text.size() - 4)) : text);
}

}  // namespace shaderc_cook
