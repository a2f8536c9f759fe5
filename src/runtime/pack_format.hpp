// The parts of a pack, as docs/pack-format.md fixes them.
#pragma once

#include "runtime/binary.hpp"
#include "shaderc_cook/pack.hpp"
#include "shaderc_cook/stable_hash.hpp"

namespace shaderc_cook {

inline constexpr std::string_view pack_magic = "SCOOKPAK";
inline constexpr std::uint32_t pack_format = 1;

/// Offsets count words, so this is as far as they reach.
inline constexpr std::uint64_t max_pack_bytes = std::uint64_t{4} << 32;

struct PackHeader {
    std::array<char, 8> magic{};
    std::uint32_t version = 0;
    std::uint32_t stage_count = 0;
    std::uint32_t program_count = 0;
    std::uint32_t zero = 0;
    std::uint64_t size = 0;
    std::uint64_t body_hash = 0;    ///< Of all after the header.
    std::uint64_t header_hash = 0;  ///< Of all before this field.
};
static_assert(sizeof(PackHeader) == 48);

/// Whoever refers to bytes also vouches for them, so parts of two packs never pass for one.
struct PackPiece {
    std::uint32_t word_offset = 0;
    std::uint32_t size = 0;  ///< 0 for none.
    std::uint64_t hash = 0;
};
static_assert(sizeof(PackPiece) == 16);

template <>
inline constexpr auto fields<PackPiece> = field_list(field("wordOffset", &PackPiece::word_offset),
                                                     field("size", &PackPiece::size), field("hash", &PackPiece::hash));

/// A stage or a program. Its text lies in the pack.
struct PackEntry {
    std::string_view key{};
    std::string_view file{};
    std::string_view infix{};  ///< As `ForeignEntry::infix`.
    PackPiece module{};
    PackPiece description{};              ///< A sidecar without its `spirv_hash`, or a program without its files.
    std::vector<std::uint32_t> stages{};  ///< A program's, as positions in the first table.
};

template <>
inline constexpr auto fields<PackEntry> =
    field_list(field("key", &PackEntry::key), field("file", &PackEntry::file), field("infix", &PackEntry::infix),
               field("module", &PackEntry::module), field("description", &PackEntry::description),
               field("stages", &PackEntry::stages));

/// They follow the header in this order. Each row is the PackPiece of an entry, with the row's number
/// in its hash, so that a row in the wrong place is noticed.
enum class PackTable : std::uint8_t { stages_by_key, stages_by_file, programs_by_key, programs_by_file };

constexpr bool is_by_key(PackTable table) {
    return table == PackTable::stages_by_key || table == PackTable::programs_by_key;
}

template <class T>
std::string_view raw_bytes_of(const T& value) {
    return {reinterpret_cast<const char*>(&value), sizeof value};
}

inline std::uint64_t hash_of_header(const PackHeader& header) {
    return hash_of_bytes(raw_bytes_of(header).substr(0, offsetof(PackHeader, header_hash)));
}

/// The name, the variant and each sorted "NAME=VALUE", on a line each.
std::string permutation_key(std::string_view name, std::string_view variant, std::vector<Define> defines);

/// The other way. The result has no `file`.
PackedName name_in_key(std::string_view key);

/// For messages: "lit.frag with FOG=1".
std::string key_text(std::string_view key);

/// The path to a module as a program file has it. Both arguments count from the output folder.
std::string module_as_seen_by(std::string_view program_file, std::string_view module_file);

}  // namespace shaderc_cook
