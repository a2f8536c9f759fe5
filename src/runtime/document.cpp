#include "runtime/document.hpp"

#include "runtime/input_file.hpp"

namespace shaderc_cook {
namespace {

LoadError unreadable(std::string_view file, std::string message) {
    return {LoadFault::unreadable, {.file = std::string(file), .message = std::move(message)}};
}

LoadError too_large(std::string_view file) {
    return unreadable(file, concat("larger than the limit of ", max_document_bytes >> 20, " MiB"));
}

}  // namespace

std::string path_text(const std::filesystem::path& path) {
    const std::u8string text = path.generic_u8string();
    return {text.begin(), text.end()};
}

Loaded<std::string> read_document(const std::filesystem::path& path) {
    auto file = InputFile::open(path);
    if (!file) return unreadable(path_text(path), file.error().message);
    if (file->size() > max_document_bytes) return too_large(path_text(path));
    std::string bytes(static_cast<std::size_t>(file->size()), '\0');
    if (const auto read = file->read(0, bytes); !read) return unreadable(path_text(path), read.error().message);
    return bytes;
}

Loaded<JsonDocument> open_document(std::string_view json, std::string_view file, std::uint32_t newest) {
    if (json.size() > max_document_bytes) return too_large(file);
    auto document = JsonDocument::parse(json, file);
    if (!document) return LoadError{LoadFault::unreadable, document.error()};
    const JsonNode* version = document->root().find("version");
    if (version == nullptr || version->kind != JsonKind::number) {
        return unreadable(file, "not a file that shaderc-cook wrote: it has no \"version\" number");
    }
    if (version->number < 1 || version->number > newest || version->number != std::floor(version->number)) {
        return LoadError{LoadFault::unknown_version,
                         document->error_at(version->offset, concat("unknown format version ", version->text,
                                                                    "; this release reads up to version ", newest))};
    }
    return std::move(*document);
}

LoadError edited_error(std::string_view file, std::string_view key, std::uint64_t stored, std::uint64_t computed) {
    return {LoadFault::edited,
            {.file = std::string(file),
             .message = concat("edited since it was written: ", key, " says ", to_hex(stored),
                               ", but the contents hash to ", to_hex(computed))}};
}

}  // namespace shaderc_cook
