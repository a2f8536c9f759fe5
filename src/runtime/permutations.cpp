#include "shaderc_cook/permutations.hpp"

#include "runtime/document.hpp"

namespace shaderc_cook {
namespace {

struct IndexFile {
    std::uint64_t hash = 0;
    std::vector<Permutation> permutations{};
};

bool sorts_before(const Permutation& a, const Permutation& b) {
    if (a.variant != b.variant) return a.variant < b.variant;
    const auto key_of = [](const Define& define) { return order_key(define); };
    return std::ranges::lexicographical_compare(a.defines, b.defines, {}, key_of, key_of);
}

}  // namespace

template <>
inline constexpr auto fields<IndexFile> =
    field_list(field("stableHash", &IndexFile::hash), field("permutations", &IndexFile::permutations));

PermutationIndex::PermutationIndex(std::vector<Permutation> permutations) : permutations_(std::move(permutations)) {
    normalize(permutations_);
    std::sort(permutations_.begin(), permutations_.end(), sorts_before);
}

const Permutation* PermutationIndex::find(std::vector<Define> defines, std::string_view variant) const {
    Permutation wanted{{}, std::string(variant), std::move(defines)};
    normalize(wanted);
    const auto found = std::lower_bound(permutations_.begin(), permutations_.end(), wanted, sorts_before);
    return found == permutations_.end() || sorts_before(wanted, *found) ? nullptr : &*found;
}

std::string to_json(const PermutationIndex& index) {
    return document_json(IndexFile{stable_hash(index.permutations()), index.permutations()}, index_format);
}

Loaded<PermutationIndex> parse_permutations(std::string_view json, std::string_view file) {
    auto stored = parse_document<IndexFile>(json, file, index_format);
    if (!stored) return stored.error();
    PermutationIndex index(std::move(stored->permutations));
    if (const std::uint64_t computed = stable_hash(index.permutations()); computed != stored->hash) {
        return edited_error(file, "stableHash", stored->hash, computed);
    }
    return index;
}

Loaded<PermutationIndex> load_permutations(const std::filesystem::path& path) {
    return load_document<PermutationIndex>(path, parse_permutations);
}

}  // namespace shaderc_cook
