#include <iostream>

#include <shaderc_cook/lookup.hpp>
#include <shaderc_cook/sidecar.hpp>

#include "shaders.hpp"

int main(int argc, char** argv) {
    if (argc != 2) return 2;
    const auto stage = shaderc_cook::load_stage(std::filesystem::path(argv[1]) / shaders::tint_frag::file);
    if (!stage) {
        std::cerr << to_string(stage.error().diagnostic) << '\n';
        return 1;
    }
    const shaderc_cook::Resource* look = find_resource(stage->sidecar.reflection, "look");
    const auto tint = look != nullptr && look->buffer ? find_member(*look->buffer, "tint") : std::nullopt;
    const bool agrees = stage->sidecar.stable_hash == shaders::tint_frag::stable_hash && tint &&
                        tint->offset == offsetof(shaders::tint_frag::Look, tint);
    std::cout << (agrees ? "the sidecar and the header agree\n" : "the sidecar and the header differ\n");
    return agrees ? 0 : 1;
}
