#include "runtime/block_comparison.hpp"

#include <limits>
#include <unordered_map>

#include "runtime/members.hpp"

namespace shaderc_cook {
namespace {

/// A member that is not a plain struct, and so is compared as a whole.
struct Leaf {
    std::string path;  ///< From the block, as in ".camera.eye".
    std::uint64_t offset;
    const Member* member;

    [[nodiscard]] std::uint64_t end() const {
        return member->array_count == 0 ? std::numeric_limits<std::uint64_t>::max() : offset + occupied_bytes(*member);
    }
};

void add_leaves(const std::vector<Member>& members, const std::string& path, std::uint64_t offset,
                std::vector<Leaf>& leaves) {
    for (const Member& member : members) {
        Leaf leaf{concat(path, '.', member.name), offset + member.offset, &member};
        if (member.members.empty() || !member.array.dims.empty()) {
            leaves.push_back(std::move(leaf));
        } else {
            add_leaves(member.members, leaf.path, leaf.offset, leaves);
        }
    }
}

std::vector<Leaf> leaves_of(const std::vector<Member>& members, const std::string& path, std::uint64_t offset) {
    std::vector<Leaf> leaves;
    add_leaves(members, path, offset, leaves);
    return leaves;
}

/// Apart from names, the outermost length and, for structs, what is inside.
bool has_same_form(const Member& a, const Member& b) {
    const std::vector<std::uint32_t>& dims = a.array.dims;
    return std::tie(a.type, a.array_strides, a.matrix_stride, a.row_major) ==
               std::tie(b.type, b.array_strides, b.matrix_stride, b.row_major) &&
           dims.size() == b.array.dims.size() &&
           (dims.empty() || std::equal(dims.begin() + 1, dims.end(), b.array.dims.begin() + 1));
}

/// A stripped module has no names to compare.
bool is_named(const Leaf& leaf) { return !leaf.member->name.empty(); }

class Comparison {
public:
    Comparison(const std::string& name_a, const std::string& name_b) : name_a_(name_a), name_b_(name_b) {}

    void compare(const std::vector<Leaf>& a, const std::vector<Leaf>& b) {
        compare_by_name(a, b);
        for (std::size_t i = 0, j = 0; i < a.size() && j < b.size() && !has_failed();) {
            const std::uint64_t end_a = a[i].end();
            const std::uint64_t end_b = b[j].end();
            if (a[i].offset == b[j].offset) {
                compare_in_place(a[i], b[j]);
            } else if (a[i].offset < end_b && b[j].offset < end_a) {
                note(Severity::error, a[i], " overlaps ", b[j]);
            }
            if (end_a <= end_b) ++i;
            if (end_b <= end_a) ++j;
        }
    }

    std::optional<Diagnostic> take() { return std::move(worst_); }

private:
    void compare_by_name(const std::vector<Leaf>& a, const std::vector<Leaf>& b) {
        std::unordered_map<std::string_view, const Leaf*> by_path;
        for (const Leaf& leaf : b) by_path.emplace(leaf.path, &leaf);
        for (const Leaf& leaf : a) {
            const auto namesake = by_path.find(leaf.path);
            if (is_named(leaf) && namesake != by_path.end() && namesake->second->offset != leaf.offset)
                note(Severity::error, leaf, " does not match ", *namesake->second);
        }
    }

    void compare_in_place(const Leaf& a, const Leaf& b) {
        if (!a.member->members.empty() && !b.member->members.empty()) {
            compare(leaves_of(a.member->members, a.path + "[0]", a.offset),
                    leaves_of(b.member->members, b.path + "[0]", b.offset));
        }
        if (!has_same_form(*a.member, *b.member)) {
            note(Severity::error, a, " does not match ", b);
        } else if (a.path != b.path && is_named(a) && is_named(b)) {
            note(Severity::warning, a, " is another name for ", b);
        } else if (a.member->array.dims != b.member->array.dims) {
            note(Severity::warning, a, " differs in length from ", b);
        }
    }

    [[nodiscard]] bool has_failed() const { return worst_ && worst_->severity == Severity::error; }

    static std::string describe(const std::string& block, const Leaf& leaf) {
        const Member& member = *leaf.member;
        return concat('\'', block, leaf.path, "' (", member.row_major ? "row-major " : "", type_text(member),
                      " at offset ", leaf.offset,
                      member.array_stride == 0 ? "" : concat(", stride ", member.array_stride),
                      member.matrix_stride == 0 ? "" : concat(", matrix stride ", member.matrix_stride), ')');
    }

    /// Keeps the first error, or else the first warning.
    void note(Severity severity, const Leaf& a, std::string_view relation, const Leaf& b) {
        if (has_failed() || (worst_ && severity == Severity::warning)) return;
        worst_ = Diagnostic{{}, 0, concat(describe(name_a_, a), relation, describe(name_b_, b)), severity};
    }

    const std::string& name_a_;
    const std::string& name_b_;
    std::optional<Diagnostic> worst_;
};

}  // namespace

std::optional<Diagnostic> compare_blocks(const std::string& name_a, const BufferLayout& a, const std::string& name_b,
                                         const BufferLayout& b) {
    if (a.members == b.members) return std::nullopt;
    Comparison comparison(name_a, name_b);
    comparison.compare(leaves_of(a.members, "", 0), leaves_of(b.members, "", 0));
    return comparison.take();
}

}  // namespace shaderc_cook
