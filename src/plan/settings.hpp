// Compile options as users give them: in layers, from the manifest's top through rules and variants to the command
// line.
#pragma once

#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "compiler/options.hpp"
#include "plan/permutation_search.hpp"

namespace shaderc_cook {

/// The manifest's "permutations": an axis for each define that any entry names, and each entry's picks.
struct PermutationList {
    std::vector<Axis> axes{};
    std::vector<Picks> entries{};
};

/// Drops each permutation in which all of these defines have one of their values here.
using Exclusion = std::vector<Axis>;

/// One layer. What it leaves unset comes from the layers below.
struct Settings {
    CompileOptions options{};            ///< Only those in `given` count.
    std::set<std::string_view> given{};  ///< Names from CompileOptions' field list. Defines are never among them.
    std::optional<std::string> name{};   ///< A template for the output's name.
    std::vector<Axis> defines{};         ///< One value each.
    std::vector<Axis> matrix{};
    std::shared_ptr<const PermutationList> listed{};
    std::vector<Exclusion> exclusions{};

    /// The option, to assign to. From now on this layer sets it.
    template <class T>
    T& give(T CompileOptions::* option) {
        for_each_field<CompileOptions>([&]<class Row>(const Row& row) {
            if constexpr (std::same_as<typename Row::Value, T>) {
                if (row.member == option) given.insert(row.name);
            }
        });
        return options.*option;
    }
};

/// One entry point of a module that another compiler made.
struct ForeignEntry {
    std::string name{};
    std::string infix{};  ///< In its sidecar's name. Empty for the first, which has the module's own sidecar.
};

/// Layers, merged: the options of one variant of one source, and the matrix that multiplies it. For a foreign module,
/// each entry point is a variant.
struct Family {
    CompileOptions options{};
    std::vector<Axis> matrix{};  ///< By name, with the axes of `listed`.
    std::string name_template{};
    std::string variant{};
    std::shared_ptr<const std::set<std::string>> variant_defines{};  ///< The names that any variant of the source sets.

    std::optional<ForeignEntry> entry{};
    std::shared_ptr<const PermutationList> listed{};
    std::set<std::string> listed_axes{};  ///< Those that no later layer has replaced.
    std::vector<Exclusion> exclusions{};
    std::optional<std::vector<Picks>> permutations{};  ///< From `select_permutations`. Absent for the whole matrix.

    void apply(const Settings& layer);

    /// As `apply`, except that include folders and pre-includes join the manifest's rather than replace them, and that
    /// a define narrows its axis to one value rather than remove it, which keeps the outputs' names.
    void apply_command_line(Settings layer);

    /// After the last layer. The error has only a message.
    Result<void> select_permutations();

    /// Saturates, so that it can be checked against a limit before anything is expanded.
    [[nodiscard]] std::size_t permutation_count() const;

    /// The defined axes of one permutation, numbered from 0.
    [[nodiscard]] std::vector<Define> choices(std::size_t permutation) const;
};

}  // namespace shaderc_cook
