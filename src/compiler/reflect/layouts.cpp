// Types, and where their members lie in memory.
#include <algorithm>
#include <limits>

#include "compiler/reflect/parsed_module.hpp"
#include "runtime/bindings.hpp"
#include "runtime/members.hpp"
#include "shaderc_cook/stable_hash.hpp"

namespace shaderc_cook {
namespace {

using spirv_cross::SPIRType;

/// glslang keeps offsets in an int.
constexpr std::uint64_t max_block_bytes = std::numeric_limits<std::int32_t>::max();

std::string overlap_advice(const Member& member) {
    const auto is_computed = [](const std::string& length) { return !length.empty() && !length.starts_with('$'); };
    if (std::ranges::any_of(member.array.spec, is_computed)) {
        return "; glslang lays out an array whose length is an expression of specialization constants as one element, "
               "so it must come last in its block";
    }
    return member.members.empty() ? "" : overlap_advice(member.members.back());
}

/// `members` are sorted by offset.
void refuse_overlaps(const std::vector<Member>& members, const std::string& path) {
    for (std::size_t i = 0; i < members.size(); ++i) {
        const Member& member = members[i];
        for (std::size_t level = 0; level < member.array_strides.size(); ++level) {
            if (member.array.dims[level] == 1 || occupied_bytes(member, level + 1) <= member.array_strides[level])
                continue;
            throw ModuleError(concat("the elements of ", path, '.', member.name, " overlap: each takes ",
                                     occupied_bytes(member, level + 1), " bytes, but their stride is ",
                                     member.array_strides[level], overlap_advice(member)));
        }
        if (i + 1 == members.size() || member.offset + occupied_bytes(member) <= members[i + 1].offset) continue;
        throw ModuleError(concat(path, '.', member.name, " (offset ", member.offset, ", size ", member.size,
                                 ") overlaps ", path, '.', members[i + 1].name, " (offset ", members[i + 1].offset, ')',
                                 overlap_advice(member)));
    }
}

std::uint64_t full_size(const Member& member) {
    if (member.array.dims.empty()) return element_size(member);
    return std::uint64_t{member.array.dims[0]} * member.array_stride;
}

}  // namespace

Access access_of(const spirv_cross::Bitset& decorations) {
    return (decorations.get(spv::DecorationNonReadable) ? Access::none : Access::read_only) |
           (decorations.get(spv::DecorationNonWritable) ? Access::none : Access::write_only);
}

ArrayLevels array_levels(const ParsedModule& module, SpirvId type) {
    ArrayLevels array{.element = type};
    for (; module.is_array_type(array.element); array.element = module.get_type(array.element).parent_type) {
        const SPIRType& level = module.get_type(array.element);
        const SpecValue length =
            level.array_size_literal.back() ? SpecValue{level.array.back()} : evaluate(module, level.array.back());
        if (!length.expression.empty() && static_cast<std::int32_t>(length.value) <= 0) {
            throw ModuleError(concat("the array length ", length.expression, " is not positive at its defaults"));
        }
        // Past the limit only the size matters, and that is refused.
        array.count =
            static_cast<std::uint32_t>(std::min(std::uint64_t{array.count} * length.value, max_block_bytes + 1));
        array.levels.push_back(array.element);
        array.shape.dims.push_back(length.value);
        array.shape.spec.push_back(length.expression);
    }
    if (join(array.shape.spec, "").empty()) array.shape.spec.clear();
    return array;
}

void LayoutReader::describe(Member& member, SpirvId type, Placement placement, const std::string& path,
                            std::size_t depth) {
    if (++member_count_ > max_reflected_members || depth > max_struct_depth) {
        throw ModuleError(concat("the interface is past the limits of ", max_reflected_members, " members and ",
                                 max_struct_depth, " nested structs"));
    }
    ArrayLevels array = array_levels(module_, type);
    member.array = std::move(array.shape);
    member.array_count = array.count;
    const SPIRType& element = module_.get_type(array.element);
    bool is_matrix = false;
    if (element.pointer) {
        member.type = "pointer";
        member.type_name = pointee_name(array.element);
    } else if (element.basetype == SPIRType::Struct) {
        member.type = "struct";
        member.type_name = module_.name_of_id(array.element);
        member.members = members(array.element, placement, concat(path, '.', member.name), depth + 1);
    } else {
        const ValueType value = module_.value_type_of(element);
        member.type = spelling_of(value);
        is_matrix = value.columns > 1;
        if (is_matrix && member.matrix_stride == 0) member.matrix_stride = value.column_bytes();
    }
    member.row_major = member.row_major && is_matrix;

    member.array_strides.resize(array.levels.size());
    std::uint64_t packed_stride =
        placement == Placement::packed ? round_up(element_size(member), scalar_alignment(member)) : 0;
    for (std::size_t level = array.levels.size(); level-- > 0;) {
        member.array_strides[level] = placement == Placement::packed
                                          ? static_cast<std::uint32_t>(std::min(packed_stride, max_block_bytes + 1))
                                          : module_.get_decoration(array.levels[level], spv::DecorationArrayStride);
        packed_stride = std::uint64_t{member.array_strides[level]} * member.array.dims[level];
    }
    member.array_stride = member.array_strides.empty() ? 0 : member.array_strides[0];
    member.size = static_cast<std::uint32_t>(full_size(member));
}

std::vector<Member> LayoutReader::members(SpirvId type, Placement placement, const std::string& path,
                                          std::size_t depth) {
    const auto& member_types = module_.get_type(type).member_types;
    std::vector<Member> list(member_types.size());
    for (std::uint32_t i = 0; i < list.size(); ++i) {
        Member& member = list[i];
        member.name = module_.name_of_member(type, i);
        if (placement == Placement::declared) {
            member.offset = module_.get_member_decoration(type, i, spv::DecorationOffset);
            if (module_.has_member_decoration(type, i, spv::DecorationMatrixStride)) {
                member.matrix_stride = module_.type_struct_member_matrix_stride(module_.get_type(type), i);
            }
            member.row_major = module_.has_member_decoration(type, i, spv::DecorationRowMajor);
            if (depth == 0) member.access = access_of(module_.get_member_decoration_bitset(type, i));
        }
        describe(member, member_types[i], placement, path, depth);
        if (placement == Placement::packed && i > 0) {
            member.offset = round_up(list[i - 1].offset + list[i - 1].size, scalar_alignment(member));
        }
        const std::uint64_t end = member.offset + std::max(full_size(member), occupied_bytes(member));
        const bool is_last = i + 1 == list.size();
        if (end > (is_last ? std::numeric_limits<std::uint32_t>::max() : max_block_bytes)) {
            throw ModuleError(
                concat(path, '.', member.name, " ends at byte ", end, ", so ",
                       is_last ? "its size" : concat("the offset of ", path, '.', module_.name_of_member(type, i + 1)),
                       " wraps; make it a runtime-sized array at the end of the block"));
        }
    }
    std::stable_sort(list.begin(), list.end(), [](const Member& a, const Member& b) { return a.offset < b.offset; });
    refuse_overlaps(list, path);
    return list;
}

BufferLayout LayoutReader::block(SpirvId type) {
    BufferLayout layout{module_.name_of_id(type)};
    layout.members = members(type, Placement::declared, layout.name, 0);
    layout.size = end_of(layout.members);
    return layout;
}

Member LayoutReader::packed_value(SpirvId type, std::string name) {
    Member value{std::move(name)};
    describe(value, type, Placement::packed, "payload", 0);
    return value;
}

std::string LayoutReader::pointee_name(SpirvId pointer) {
    const SpirvId type = module_.get_type(pointer).parent_type;
    const Pointee pointee{type, module_.get_decoration(pointer, spv::DecorationArrayStride)};
    if (const auto known = pointee_names_.find(pointee); known != pointee_names_.end()) return known->second;
    std::string name = module_.name_of_id(type);
    if (name.empty()) {
        name = concat(unnamed_pointee, pointee_queue_.size());
    } else if (const auto other = pointee_names_.lower_bound({type, 0});
               other != pointee_names_.end() && other->first.first == type) {
        append(name, "_stride", pointee.second);
    }
    pointee_queue_.push_back(pointee);
    return pointee_names_[pointee] = name;
}

std::vector<BufferLayout> LayoutReader::pointees() {
    const auto is_struct = [&](SpirvId id) {
        const SPIRType& type = module_.get_type(id);
        return type.basetype == SPIRType::Struct && !type.pointer && type.array.empty();
    };
    module_.parsed().for_each_typed_id<SPIRType>([&](SpirvId id, const SPIRType& type) {
        if (type.pointer && type.storage == spv::StorageClassPhysicalStorageBuffer && !module_.is_array_type(id) &&
            is_struct(type.parent_type) && module_.has_decoration(type.parent_type, spv::DecorationBlock)) {
            pointee_name(id);
        }
    });
    std::vector<BufferLayout> layouts;
    for (std::size_t next = 0; next < pointee_queue_.size();) {  // Reading one may queue more.
        const auto [type, stride] = pointee_queue_[next++];
        BufferLayout layout;
        if (is_struct(type)) {
            layout = block(type);
        } else {  // Slang also points at plain values and at arrays.
            describe(layout.members.emplace_back(Member{"value"}), type, Placement::declared, "pointee", 0);
        }
        layout.name = pointee_names_[{type, stride}];
        layout.size = end_of(layout.members);
        layout.stride = stride != 0 ? stride : steps_.stride_of(type, module_.name_of_id(type));
        if (stride == 0 && layout.stride != 0 && layout.stride < occupied_bytes(layout)) {
            throw ModuleError(concat("glslang steps through ", layout.name, " by ", layout.stride,
                                     " bytes, but its members take ", occupied_bytes(layout),
                                     ", so elements overlap; declare the members in the order of their offsets"));
        }
        add_unique(layouts, layout);
    }
    return layouts;
}

}  // namespace shaderc_cook
