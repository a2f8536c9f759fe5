#include <map>

#include "runtime/bindings.hpp"
#include "runtime/link_checks.hpp"
#include "runtime/members.hpp"

namespace shaderc_cook {
namespace {

template <class T>
struct Declared {
    const T* value;
    const LinkInput* stage;
};

bool same_placement(const Member& a, const Member& b) {
    return std::tie(a.name, a.type, a.offset, a.array.dims, a.array_strides, a.matrix_stride, a.row_major) ==
           std::tie(b.name, b.type, b.offset, b.array.dims, b.array_strides, b.matrix_stride, b.row_major);
}

std::string describe(const std::string& scope, const Member& member) {
    return concat('\'', scope, '.', member.name, "' (", member.row_major ? "row-major " : "", type_text(member),
                  " at offset ", member.offset,
                  member.array_stride == 0 ? "" : concat(", stride ", member.array_stride),
                  member.matrix_stride == 0 ? "" : concat(", matrix stride ", member.matrix_stride), ')');
}

/// Names the innermost members at which two differing members part ways.
std::string disagreement(const std::string& scope_a, const Member& a, const std::string& scope_b, const Member& b) {
    const auto [inner_a, inner_b] =
        std::mismatch(a.members.begin(), a.members.end(), b.members.begin(), b.members.end(), same_layout);
    if (a.name == b.name && inner_a != a.members.end() && inner_b != b.members.end()) {
        return disagreement(concat(scope_a, '.', a.name), *inner_a, concat(scope_b, '.', b.name), *inner_b);
    }
    return concat(describe(scope_a, a), " does not match ", describe(scope_b, b));
}

MaybeError compare_resources(Declared<Resource> later, Declared<Resource> earlier) {
    const Resource& a = *later.value;
    const Resource& b = *earlier.value;
    const auto error = [&](const std::string& problem) {
        return Diagnostic{later.stage->label, 0,
                          concat("set ", a.set, " binding ", a.binding, ": ", problem, " in ", earlier.stage->label)};
    };
    if (!common_type(a.type, b.type)) {
        return error(concat('\'', a.name, "' (", a.type, ") conflicts with '", b.name, "' (", b.type, ')'));
    }
    if (!a.buffer || !b.buffer || a.buffer->name != b.buffer->name || a.buffer->name.empty()) return std::nullopt;
    const auto& own = a.buffer->members;
    const auto& other = b.buffer->members;
    const auto [member_a, member_b] = std::mismatch(own.begin(), own.end(), other.begin(), other.end(), same_layout);
    if (member_a == own.end() || member_b == other.end()) return std::nullopt;
    return error(concat("block ", a.buffer->name,
                        " is declared in two ways: ", disagreement(a.name, *member_a, b.name, *member_b)));
}

/// Stages often declare only their own part of a push constant block, so just the parts they share must agree.
MaybeError compare_push_constants(Declared<InlineBlock> later, Declared<InlineBlock> earlier) {
    const BufferLayout& own = later.value->buffer;
    const BufferLayout& other = earlier.value->buffer;
    if (own.name != other.name || own.name.empty()) return std::nullopt;
    for (const Member& a : own.members) {
        for (const Member& b : other.members) {
            const bool overlap = a.offset < b.offset + b.size && b.offset < a.offset + a.size;
            if ((!overlap && a.name != b.name) || same_layout(a, b)) continue;
            return Diagnostic{
                later.stage->label, 0,
                concat("push constant block ", own.name, " is declared in two ways: ",
                       disagreement(later.value->name, a, earlier.value->name, b), " in ", earlier.stage->label)};
        }
    }
    return std::nullopt;
}

template <class T, class Compare>
void check_against(std::vector<Declared<T>>& earlier, Declared<T> next, Compare compare,
                   std::vector<Diagnostic>& errors) {
    for (const Declared<T>& other : earlier) {
        if (const MaybeError error = compare(next, other)) return errors.push_back(*error);
    }
    earlier.push_back(next);
}

}  // namespace

bool same_layout(const Member& a, const Member& b) {
    return same_placement(a, b) &&
           std::equal(a.members.begin(), a.members.end(), b.members.begin(), b.members.end(), same_layout);
}

void check_declarations(std::span<const LinkInput> stages, std::vector<Diagnostic>& errors) {
    std::map<std::pair<std::uint32_t, std::uint32_t>, std::vector<Declared<Resource>>> by_binding;
    std::vector<Declared<InlineBlock>> push_constants;
    for (const LinkInput& stage : stages) {
        for (const Resource& resource : stage.reflection->resources) {
            if (resource.set >= max_descriptor_sets) {
                errors.push_back({stage.label, 0,
                                  concat('\'', resource.name, "' is in set ", resource.set, "; the limit is ",
                                         max_descriptor_sets - 1)});
            }
            check_against(by_binding[{resource.set, resource.binding}], {&resource, &stage}, compare_resources, errors);
        }
        for (const InlineBlock& block : stage.reflection->push_constants) {
            check_against(push_constants, {&block, &stage}, compare_push_constants, errors);
        }
    }
}

}  // namespace shaderc_cook
