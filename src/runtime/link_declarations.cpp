#include <map>

#include "runtime/bindings.hpp"
#include "runtime/block_comparison.hpp"
#include "runtime/link_checks.hpp"
#include "runtime/members.hpp"

namespace shaderc_cook {
namespace {

using Difference = std::optional<Diagnostic>;

template <class T>
struct Declared {
    const T* value;
    const LinkInput* stage;
};

/// Blocks with different names are meant as different views of the memory.
Difference compare_namesakes(std::string_view kind, const std::string& name_a, const BufferLayout& a,
                             const std::string& name_b, const BufferLayout& b) {
    if (a.name != b.name || a.name.empty()) return std::nullopt;
    Difference difference = compare_blocks(name_a, a, name_b, b);
    if (difference) difference->message = concat(kind, ' ', a.name, " is declared in two ways: ", difference->message);
    return difference;
}

Difference compare(const Resource& a, const Resource& b) {
    const std::string place = concat("set ", a.set, " binding ", a.binding, ": ");
    if (!common_type(a.type, b.type))
        return Diagnostic{
            .message = concat(place, '\'', a.name, "' (", a.type, ") conflicts with '", b.name, "' (", b.type, ')')};
    if (!a.buffer || !b.buffer) return std::nullopt;
    return compare_namesakes(place + "block", a.name, *a.buffer, b.name, *b.buffer);
}

Difference compare(const InlineBlock& a, const InlineBlock& b) {
    return compare_namesakes("push constant block", a.name, a.buffer, b.name, b.buffer);
}

Difference compare(const BufferLayout& a, const BufferLayout& b) {
    Difference difference = compare_namesakes("the pointee", a.name, a, b.name, b);
    if ((difference && difference->severity == Severity::error) || a.stride == b.stride || a.stride == 0 ||
        b.stride == 0)
        return difference;
    return Diagnostic{.message = concat("the pointee ", a.name, " is declared in two ways: a pointer steps by ",
                                        a.stride, " bytes here, and by ", b.stride)};
}

/// Reports the first error against the earlier declarations, or else the first warning.
template <class T>
void check_against(std::vector<Declared<T>>& earlier, Declared<T> next, std::vector<Diagnostic>& found) {
    Difference worst;
    for (const Declared<T>& other : earlier) {
        if (*other.value == *next.value) return;  // What there is to say has been said of that one.
    }
    for (const Declared<T>& other : earlier) {
        Difference difference = compare(*next.value, *other.value);
        if (!difference || (worst && difference->severity == Severity::warning)) continue;
        worst = {next.stage->label, 0, concat(difference->message, " in ", other.stage->label), difference->severity};
        if (worst->severity == Severity::error) return found.push_back(*worst);
    }
    if (worst) found.push_back(*worst);
    earlier.push_back(next);
}

}  // namespace

void check_declarations(std::span<const LinkInput> stages, const BindingPlaces& mutables,
                        std::vector<Diagnostic>& found) {
    std::map<std::tuple<std::uint32_t, std::uint32_t, DescriptorType>, std::vector<Declared<Resource>>> by_binding;
    std::vector<Declared<InlineBlock>> push_constants;
    std::map<std::string_view, std::vector<Declared<BufferLayout>>> pointees;
    for (const LinkInput& stage : stages) {
        for (const Resource& resource : stage.reflection->resources) {
            if (resource.set >= max_descriptor_sets) {
                found.push_back({stage.label, 0,
                                 concat('\'', resource.name, "' is in set ", resource.set, "; the limit is ",
                                        max_descriptor_sets - 1)});
            }
            // On a mutable binding, only declarations of one type have to agree.
            const DescriptorType kind =
                mutables.contains({resource.set, resource.binding}) ? resource.type : DescriptorType{};
            check_against(by_binding[{resource.set, resource.binding, kind}], {&resource, &stage}, found);
        }
        for (const InlineBlock& block : stage.reflection->push_constants)
            check_against(push_constants, {&block, &stage}, found);
        for (const BufferLayout& pointee : stage.reflection->pointees) {
            if (!is_made_up_pointee_name(pointee.name))
                check_against(pointees[pointee.name], {&pointee, &stage}, found);
        }
    }
}

}  // namespace shaderc_cook
