// Compile options as users give them: in layers, from the manifest's top through rules and variants to the command
// line.
#pragma once

#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "compiler/options.hpp"

namespace shaderc_cook {

/// A define and the values it takes. No value means "not defined".
struct Axis {
    std::string name{};
    std::vector<std::optional<std::string>> values{};
};

/// One layer. What it leaves unset comes from the layers below.
struct Settings {
    CompileOptions options{};            ///< Only those in `given` count.
    std::set<std::string_view> given{};  ///< Names from CompileOptions' field list. Defines are never among them.
    std::optional<std::string> name{};   ///< A template for the output's name.
    std::vector<Axis> defines{};         ///< One value each.
    std::vector<Axis> matrix{};

    /// The option, to assign to. From now on this layer sets it.
    template <class T>
    T& give(T CompileOptions::*option) {
        for_each_field<CompileOptions>([&]<class Row>(const Row& row) {
            if constexpr (std::same_as<typename Row::Value, T>) {
                if (row.member == option) given.insert(row.name);
            }
        });
        return options.*option;
    }
};

/// Layers, merged: the options of one variant of one source, and the matrix that multiplies it.
struct Family {
    CompileOptions options{};
    std::vector<Axis> matrix{};  ///< By name.
    std::string name_template{};
    std::string variant{};
    std::shared_ptr<const std::set<std::string>> variant_defines{};  ///< The names that any variant of the source sets.

    void apply(const Settings& layer);

    /// As `apply`, except that include folders come before the manifest's rather than replace them, and that a define
    /// narrows its axis to one value rather than remove it, which keeps the outputs' names.
    void apply_command_line(Settings layer);

    /// Saturates, so that it can be checked against a limit before anything is expanded.
    [[nodiscard]] std::size_t permutation_count() const;

    /// The defined axes of one permutation, numbered from 0.
    [[nodiscard]] std::vector<Define> choices(std::size_t permutation) const;
};

}  // namespace shaderc_cook
