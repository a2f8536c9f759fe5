// Finding a permutation's file by its defines, through the index `NAME.permutations.json`.
//
//     const auto index = shaderc_cook::load_permutations("spv/lit.frag.permutations.json");
//     const Permutation* foggy = index->find({{"SHADOWS", "1"}, {"FOG", "1"}});
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "shaderc_cook/result.hpp"

namespace shaderc_cook {

inline constexpr std::string_view permutations_suffix = ".permutations.json";

struct Define {
    std::string name{};
    std::string value{};
};

inline auto order_key(const Define& define) { return std::tie(define.name, define.value); }

template <>
inline constexpr auto fields<Define> = field_list(field("name", &Define::name), field("value", &Define::value));

struct Permutation {
    std::string file{};  ///< A module or program file, from the index's folder.
    std::string variant{};
    std::vector<Define> defines{};  ///< The matrix's choices. One that is `null` there is absent here.
};

template <>
inline constexpr auto fields<Permutation> =
    field_list(field("file", &Permutation::file), field("variant", &Permutation::variant).sparse(),
               unordered("defines", &Permutation::defines));

class PermutationIndex {
public:
    explicit PermutationIndex(std::vector<Permutation> permutations);

    /// The permutation with exactly these defines, in any order; null if there is none. Takes logarithmic time.
    [[nodiscard]] const Permutation* find(std::vector<Define> defines, std::string_view variant = {}) const;

    [[nodiscard]] const std::vector<Permutation>& permutations() const { return permutations_; }

private:
    std::vector<Permutation> permutations_;
};

std::string to_json(const PermutationIndex& index);

Loaded<PermutationIndex> parse_permutations(std::string_view json, std::string_view file = {});
Loaded<PermutationIndex> load_permutations(const std::filesystem::path& path);

}  // namespace shaderc_cook
