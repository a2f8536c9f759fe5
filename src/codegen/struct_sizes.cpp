#include "codegen/struct_sizes.hpp"

#include <bit>

#include "runtime/members.hpp"

namespace shaderc_cook {
namespace {

/// The std430 alignment that the members would have, or 0 if their offsets show a tighter layout.
std::uint32_t standard_alignment(const std::vector<Member>& members) {
    std::uint32_t largest = 1;
    for (const Member& member : members) {
        std::uint32_t own = member.type == "pointer" ? pointer_bytes : standard_alignment(member.members);
        if (const auto type = parse_value_type(member.type)) {
            own = type->scalar_bytes * std::bit_ceil(member.row_major ? type->columns : type->rows);
        }
        if (own == 0 || member.offset % own != 0 || member.array_stride % own != 0 || member.matrix_stride % own != 0)
            return 0;
        largest = std::max(largest, own);
    }
    return largest;
}

}  // namespace

SizeNeed need_of_member(const Member& member, std::uint32_t room, BlockKind kind) {
    if (member.size > room) {  // The next member lies in its last padding.
        const auto occupied = static_cast<std::uint32_t>(occupied_bytes(member, member.array.dims.size()));
        return {SizeNeed::lone, occupied, occupied, occupied};
    }
    if (!member.array_strides.empty())
        return {member.array_count == 0 ? SizeNeed::exact : SizeNeed::element, member.array_strides.back()};
    // Where there is room, it gets the tail padding that it would have in an array.
    const std::uint32_t standard = standard_alignment(member.members);
    const std::uint32_t least = standard != 0 && kind == BlockKind::uniform ? 16 : scalar_alignment(member);
    const auto rounded_if_room = [&](std::uint32_t alignment) {
        const std::uint32_t rounded = round_up(member.size, alignment);
        return rounded <= room ? rounded : member.size;
    };
    return {SizeNeed::lone, rounded_if_room(std::max(standard, least)), room,
            rounded_if_room(scalar_alignment(member))};
}

SizeNeed need_of_block(const BufferLayout& block, BlockKind kind) {
    if (kind == BlockKind::push_constants) return {SizeNeed::exact, round_up(block.size, 4U)};
    if (kind == BlockKind::shader_record) return {SizeNeed::exact, block.size};
    return block.stride != 0 && block.stride >= occupied_bytes(block) ? SizeNeed{SizeNeed::exact, block.stride}
                                                                      : SizeNeed{};
}

void hash_layout(StableHasher& hasher, const std::vector<Member>& members) {
    hasher.add(static_cast<std::uint64_t>(members.size()));
    for (const Member& member : members) {
        hasher.add(member.name, member.type, member.offset, member.array.dims, member.array_strides,
                   member.matrix_stride, member.row_major, member.type_name);
        hash_layout(hasher, member.members);
    }
}

void StructSizes::add(std::uint64_t identity, const SizeNeed& need) {
    const std::pair wish(need.kind, need.size);
    auto& strongest = strongest_.try_emplace(identity, wish).first->second;
    strongest = std::min(strongest, wish);
}

std::uint32_t StructSizes::size_for(std::uint64_t identity, const SizeNeed& need) const {
    if (need.kind == SizeNeed::exact || need.kind == SizeNeed::element) return need.size;
    return common_size(identity) <= need.room ? common_size(identity) : need.tight_size;
}

}  // namespace shaderc_cook
