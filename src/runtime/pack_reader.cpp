#include "runtime/pack_reader.hpp"

#include "runtime/strings.hpp"

namespace shaderc_cook {

Loaded<std::shared_ptr<const PackReader>> PackReader::open(std::string_view bytes, std::unique_ptr<PagedFile> file,
                                                           std::string label) {
    auto reader = std::make_shared<PackReader>();
    reader->bytes_ = bytes;
    reader->file_ = std::move(file);
    reader->label_ = std::move(label);
    if (const auto read = reader->read_header(); !read) return read.error();
    return std::shared_ptr<const PackReader>(std::move(reader));
}

LoadError PackReader::damage(std::string_view what) const {
    return error(LoadFault::damaged, concat("the pack is damaged: ", what));
}

Loaded<void> PackReader::read_header() {
    const auto head = range(0, std::min(bytes_.size(), sizeof header_));
    if (!head) return head.error();
    if (!pack_magic.starts_with(head->substr(0, pack_magic.size())))
        return error(LoadFault::unreadable, "this is not a pack");
    head->copy(reinterpret_cast<char*>(&header_), sizeof header_);
    if (head->size() >= offsetof(PackHeader, stage_count) && header_.version != pack_format)
        return error(LoadFault::unknown_version,
                     concat("unknown pack version ", header_.version, "; this release reads version ", pack_format));
    if (head->size() < sizeof header_)
        return error(LoadFault::truncated, "the pack is truncated: it ends inside its header");
    if (header_.header_hash != hash_of_header(header_)) return damage("its header does not match its checksum");
    if (bytes_.size() < header_.size)
        return error(LoadFault::truncated,
                     concat("the pack is truncated: it has ", bytes_.size(), " of ", header_.size, " bytes"));
    if (file_ && bytes_.size() > header_.size) return damage("there are bytes after its end");
    const std::uint64_t rows = 2 * (std::uint64_t{header_.stage_count} + header_.program_count);
    if (header_.size < sizeof header_ + rows * sizeof(PackPiece)) return damage("its tables do not fit");
    bytes_ = bytes_.substr(0, static_cast<std::size_t>(header_.size));
    return {};
}

Loaded<std::string_view> PackReader::range(std::uint64_t offset, std::uint64_t size) const {
    if (offset + size > bytes_.size()) return damage("a piece lies outside it");
    const auto start = static_cast<std::size_t>(offset);
    const auto count = static_cast<std::size_t>(size);
    if (file_ && !file_->load(start, count))
        return error(LoadFault::truncated, "the pack was cut short, or became unreadable, after it was opened");
    return bytes_.substr(start, count);
}

Loaded<std::string_view> PackReader::piece(const PackPiece& piece, std::uint64_t salt) const {
    auto bytes = range(std::uint64_t{piece.word_offset} * 4, piece.size);
    if (bytes && (hash_of_bytes(*bytes) ^ salt) != piece.hash)
        return damage(
            concat("the piece at byte ", std::uint64_t{piece.word_offset} * 4, " does not match its checksum"));
    return bytes;
}

Loaded<PackEntry> PackReader::entry(PackTable table, std::uint32_t position) const {
    if (position >= size_of(table)) return damage("a program names a stage that is not there");
    std::uint64_t row = position;
    for (unsigned earlier = 0; earlier < static_cast<unsigned>(table); ++earlier)
        row += size_of(static_cast<PackTable>(earlier));
    PackPiece place;
    const auto row_bytes = range(sizeof header_ + row * sizeof place, sizeof place);
    if (!row_bytes) return row_bytes.error();
    row_bytes->copy(reinterpret_cast<char*>(&place), sizeof place);
    const auto bytes = piece(place, row);
    if (!bytes) return bytes.error();
    auto entry = from_binary<PackEntry>(*bytes);
    if (!entry) return damage("an entry is malformed");
    return std::move(*entry);
}

Loaded<std::optional<PackEntry>> PackReader::lower_bound(PackTable table, std::string_view text) const {
    std::optional<PackEntry> found;
    for (std::uint32_t low = 0, high = size_of(table); low < high;) {
        const std::uint32_t middle = low + (high - low) / 2;
        auto tried = entry(table, middle);
        if (!tried) return tried.error();
        if ((is_by_key(table) ? tried->key : tried->file) < text) {
            low = middle + 1;
        } else {
            high = middle;
            found = std::move(*tried);
        }
    }
    return found;
}

Loaded<void> PackReader::check_body() const {
    const auto body = range(sizeof header_, header_.size - sizeof header_);
    if (!body) return body.error();
    if (hash_of_bytes(*body) != header_.body_hash) return damage("its contents do not match their checksum");
    return {};
}

}  // namespace shaderc_cook
