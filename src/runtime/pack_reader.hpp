// A pack's header, tables and pieces. All that it returns has been checked against its hash.
#pragma once

#include "runtime/pack_format.hpp"
#include "runtime/paged_file.hpp"

namespace shaderc_cook {

class PackReader {
public:
    /// `file` is null for a pack in memory. `label` names it in errors.
    static Loaded<std::shared_ptr<const PackReader>> open(std::string_view bytes, std::unique_ptr<PagedFile> file,
                                                          std::string label);

    [[nodiscard]] const PackHeader& header() const { return header_; }
    [[nodiscard]] std::shared_ptr<const void> storage() const { return file_ ? file_->storage() : nullptr; }
    [[nodiscard]] std::uint32_t size_of(PackTable table) const {
        return table < PackTable::programs_by_key ? header_.stage_count : header_.program_count;
    }

    /// `salt` is XORed into the hash.
    [[nodiscard]] Loaded<std::string_view> piece(const PackPiece& piece, std::uint64_t salt = 0) const;
    [[nodiscard]] Loaded<PackEntry> entry(PackTable table, std::uint32_t position) const;

    /// The first entry whose key, or file, is not less than `text`. Nothing if all are less.
    [[nodiscard]] Loaded<std::optional<PackEntry>> lower_bound(PackTable table, std::string_view text) const;

    [[nodiscard]] Loaded<void> check_body() const;

    [[nodiscard]] LoadError error(LoadFault fault, std::string message) const {
        return {fault, {label_, 0, std::move(message)}};
    }
    [[nodiscard]] LoadError damage(std::string_view what) const;

private:
    Loaded<void> read_header();
    [[nodiscard]] Loaded<std::string_view> range(std::uint64_t offset, std::uint64_t size) const;

    std::string_view bytes_;
    std::unique_ptr<PagedFile> file_;
    std::string label_;
    PackHeader header_;
};

}  // namespace shaderc_cook
