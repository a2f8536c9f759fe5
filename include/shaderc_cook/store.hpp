// Cooked shaders by name, from a pack or from an output folder alike.
//
//     const auto store = shaderc_cook::Store::open(is_shipping ? "game.pack" : "build/shaders");
//     if (!store) return log(to_string(store.error().diagnostic));
//     const auto lit = store->program("lit", {{"SHADOWS", "1"}});
#pragma once

#include "shaderc_cook/pack.hpp"

namespace shaderc_cook {

/// The arguments are as for Pack. A module always comes with its own sidecar, and a program with the interfaces that it
/// was linked from. While a cook is writing the folder, the error may be `other_module`.
class Store {
public:
    static Loaded<Store> open(const std::filesystem::path& pack_or_folder);
    explicit Store(Pack pack) : source_(std::move(pack)) {}

    [[nodiscard]] Loaded<StoredStage> stage(std::string_view name, std::vector<Define> defines = {},
                                            std::string_view variant = {}) const;
    [[nodiscard]] Loaded<StoredProgram> program(std::string_view name, std::vector<Define> defines = {},
                                                std::string_view variant = {}) const;

private:
    explicit Store(std::filesystem::path folder) : source_(std::move(folder)) {}

    std::variant<Pack, std::filesystem::path> source_;
};

}  // namespace shaderc_cook
