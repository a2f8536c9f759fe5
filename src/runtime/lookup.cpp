#include "shaderc_cook/lookup.hpp"

#include <charconv>

#include "runtime/members.hpp"
#include "runtime/strings.hpp"

namespace shaderc_cook {
namespace {

template <class Entries, class GetResource>
const Resource* find_named(const Entries& entries, std::string_view name, GetResource resource_of) {
    const Resource* by_block = nullptr;
    for (const auto& entry : entries) {
        const Resource& resource = resource_of(entry);
        if (resource.name == name) return &resource;
        if (by_block == nullptr && resource.buffer && resource.buffer->name == name) by_block = &resource;
    }
    return by_block;
}

/// Applies subscripts such as "[1][2]" to `location`, and returns how many there were.
std::optional<std::size_t> apply_subscripts(std::string_view subscripts, MemberLocation& location) {
    const Member& member = *location.member;
    const std::size_t rank = std::min(member.array.dims.size(), member.array_strides.size());
    std::size_t depth = 0;
    for (; !subscripts.empty(); ++depth) {
        const std::size_t close = subscripts.find(']');
        if (depth == rank || subscripts[0] != '[' || close == std::string_view::npos) return std::nullopt;
        std::uint32_t index = 0;
        const auto [end, error] = std::from_chars(subscripts.data() + 1, subscripts.data() + close, index);
        const std::uint32_t length = member.array.dims[depth];
        if (error != std::errc{} || end != &subscripts[close] || (length != 0 && index >= length)) return std::nullopt;
        location.offset += std::uint64_t{index} * member.array_strides[depth];
        location.size =
            depth + 1 < rank ? member.array.dims[depth + 1] * member.array_strides[depth + 1] : element_size(member);
        subscripts.remove_prefix(close + 1);
    }
    return depth;
}

}  // namespace

const Resource* find_resource(const Reflection& reflection, std::string_view name) {
    return find_named(reflection.resources, name, [](const Resource& resource) -> auto& { return resource; });
}

const Resource* find_resource(const Program& program, std::string_view name) {
    return find_named(program.resources, name, [](const InStages<Resource>& entry) -> auto& { return entry.value; });
}

std::optional<MemberLocation> find_member(const BufferLayout& block, std::string_view path) {
    MemberLocation location;
    const std::vector<Member>* scope = &block.members;
    for (const std::string_view step : split(path, '.')) {
        const std::string_view name = step.substr(0, step.find('['));
        if (scope == nullptr || name.empty()) return std::nullopt;
        const auto member = std::find_if(scope->begin(), scope->end(), [&](const Member& m) { return m.name == name; });
        if (member == scope->end()) return std::nullopt;
        location = {location.offset + member->offset, member->size, member->type, &*member};
        const auto depth = apply_subscripts(step.substr(name.size()), location);
        if (!depth) return std::nullopt;
        scope = *depth == member->array.dims.size() ? &member->members : nullptr;
    }
    return location;
}

}  // namespace shaderc_cook
