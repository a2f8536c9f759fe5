// Finding resources and members by name. Results point into their argument.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "shaderc_cook/program.hpp"
#include "shaderc_cook/reflection.hpp"

namespace shaderc_cook {

/// The resource with this instance name or, failing that, this block name; null if there is none.
const Resource* find_resource(const Reflection& reflection, std::string_view name);
const Resource* find_resource(const Program& program, std::string_view name);

struct MemberLocation {
    std::uint64_t offset = 0;  ///< From the start of the block.
    std::uint32_t size = 0;    ///< Of what the path names: one element where it gives every index.
    std::string_view type{};
    const Member* member = nullptr;  ///< For strides and the rest.
};

/// Follows a path such as "lights[3].color". Empty if the path is malformed, names no member, or has an index past
/// the end of its array. A runtime-sized array takes any index.
std::optional<MemberLocation> find_member(const BufferLayout& block, std::string_view path);

}  // namespace shaderc_cook
