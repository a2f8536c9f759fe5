#include "runtime/catalog.hpp"

#include <deque>
#include <unordered_map>

#include "runtime/diagnostics.hpp"
#include "runtime/members.hpp"

namespace shaderc_cook {
namespace {

/// Appends pieces after the tables, each distinct one once and in the order in which they are first needed.
class PackWriter {
public:
    explicit PackWriter(const Catalog& catalog)
        : catalog_(catalog),
          size_(sizeof(PackHeader) + 2 * sizeof(PackPiece) * (catalog.stages.size() + catalog.programs.size())) {
        image_.bytes.resize(size_);
    }

    Result<PackImage> write() && {
        // The entries lie together, so that a search touches few pages.
        std::vector<std::string> stages;
        std::vector<std::string> programs;
        for (const CatalogStage& stage : catalog_.stages) stages.push_back(entry_for(stage));
        for (const CatalogProgram& program : catalog_.programs) programs.push_back(entry_for(program));
        add_tables(stages, order_by_file(catalog_.stages));
        add_tables(programs, order_by_file(catalog_.programs));
        if (size_ > max_pack_bytes)
            return fault("the pack would be larger than the limit of ", max_pack_bytes >> 30, " GiB");
        image_.bytes.reserve(size_);
        for (const std::string_view piece : pieces_)
            image_.bytes.append(piece).append(round_up<std::size_t>(piece.size(), 4) - piece.size(), '\0');

        PackHeader header{{},
                          pack_format,
                          static_cast<std::uint32_t>(stages.size()),
                          static_cast<std::uint32_t>(programs.size()),
                          0,
                          image_.bytes.size(),
                          hash_of_bytes(std::string_view(image_.bytes).substr(sizeof(PackHeader)))};
        pack_magic.copy(header.magic.data(), header.magic.size());
        header.header_hash = hash_of_header(header);
        raw_bytes_of(header).copy(image_.bytes.data(), sizeof header);
        return std::move(image_);
    }

private:
    /// `bytes` are copied only at the end, when the pack's size is known.
    PackPiece append_piece(std::string_view bytes, std::uint64_t hash) {
        const PackPiece piece{static_cast<std::uint32_t>(size_ / 4), static_cast<std::uint32_t>(bytes.size()), hash};
        pieces_.push_back(bytes);
        size_ += round_up<std::size_t>(bytes.size(), 4);
        return piece;
    }

    PackPiece shared_piece(std::string_view bytes, std::uint64_t hash) {
        const auto [known, is_new] = by_contents_.try_emplace(bytes);
        if (is_new) known->second = append_piece(bytes, hash);
        return known->second;
    }

    template <class T, class Strip>
    PackPiece description_piece(const T* description, Strip strip) {
        if (description == nullptr) return {};
        const auto [known, is_new] = by_address_.try_emplace(description);
        if (!is_new) return known->second;
        T stripped = *description;
        strip(stripped);
        const std::string& bytes = descriptions_.emplace_back(to_binary(stripped));
        return known->second = shared_piece(bytes, hash_of_bytes(bytes));
    }

    std::string entry_for(const CatalogStage& stage) {
        const auto [module, is_new] = by_address_.try_emplace(stage.module);
        if (is_new) module->second = shared_piece(*stage.module, stage.spirv_hash);
        PackEntry entry{stage.key, stage.file, stage.infix, module->second};
        entry.description = description_piece(stage.sidecar, [](Sidecar& sidecar) { sidecar.spirv_hash = 0; });
        image_.module_words.push_back(entry.module.word_offset);
        return to_binary(entry);
    }

    std::string entry_for(const CatalogProgram& program) {
        const PackPiece description = description_piece(program.program, [](Program& stripped) {
            for (ProgramModule& module : stripped.modules) module.file.clear();
        });
        return to_binary(PackEntry{program.key, program.file, {}, {}, description, program.stages});
    }

    void add_tables(const std::vector<std::string>& entries, const std::vector<std::uint32_t>& by_file) {
        std::vector<PackPiece> pieces;
        pieces.reserve(entries.size());
        for (const std::string& entry : entries) pieces.push_back(append_piece(entry, hash_of_bytes(entry)));
        const auto add_row = [&](PackPiece piece) {
            piece.hash ^= rows_;
            raw_bytes_of(piece).copy(&image_.bytes[sizeof(PackHeader) + rows_++ * sizeof piece], sizeof piece);
        };
        std::for_each(pieces.begin(), pieces.end(), add_row);
        for (const std::uint32_t position : by_file) add_row(pieces[position]);
    }

    const Catalog& catalog_;
    PackImage image_;
    std::size_t size_;
    std::vector<std::string_view> pieces_;
    std::size_t rows_ = 0;
    std::deque<std::string> descriptions_;
    std::unordered_map<const void*, PackPiece> by_address_;
    std::unordered_map<std::string_view, PackPiece> by_contents_;
};

}  // namespace

Catalog sorted(Catalog catalog) {
    const auto goes_first = [](const auto& a, const auto& b) {
        return std::tie(a.key, a.file) < std::tie(b.key, b.file);
    };
    std::vector<std::uint32_t> order(catalog.stages.size());
    std::iota(order.begin(), order.end(), 0U);
    std::sort(order.begin(), order.end(),
              [&](std::uint32_t a, std::uint32_t b) { return goes_first(catalog.stages[a], catalog.stages[b]); });
    Catalog result{{}, std::move(catalog.programs)};
    std::vector<std::uint32_t> moved_to(order.size());
    for (const std::uint32_t position : order) {
        moved_to[position] = static_cast<std::uint32_t>(result.stages.size());
        result.stages.push_back(std::move(catalog.stages[position]));
    }
    for (CatalogProgram& program : result.programs) {
        for (std::uint32_t& stage : program.stages) stage = moved_to[stage];
    }
    std::sort(result.programs.begin(), result.programs.end(), goes_first);
    return result;
}

Result<PackImage> write_pack(const Catalog& catalog) { return PackWriter(catalog).write(); }

}  // namespace shaderc_cook
