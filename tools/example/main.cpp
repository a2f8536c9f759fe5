// Renders the sample's lit scene to a PNG, and again whenever its shaders change. See docs/getting-started.md.
#include <iostream>
#include <thread>

#include <png.h>
#include <shaderc_cook/cpp_hash.hpp>
#include <shaderc_cook/reload.hpp>

#include "renderer.hpp"

namespace example {
namespace {

/// By way of another name, so that a viewer never sees half a picture.
void save(std::span<const std::byte> pixels, const std::string& path) {
    png_image image{.version = PNG_IMAGE_VERSION,
                    .width = Renderer::size.width,
                    .height = Renderer::size.height,
                    .format = PNG_FORMAT_RGBA};
    const std::string aside = path + ".new";
    if (png_image_write_to_file(&image, aside.c_str(), 0, pixels.data(), 0, nullptr) == 0)
        throw std::runtime_error(path + ": " + image.message);
    std::filesystem::rename(aside, path);
    std::cout << "drew " << path << '\n' << std::flush;
}

/// `wanted` is one of the header's permutations.
shaderc_cook::StoredProgram load(const std::string& pack_or_folder, const auto& wanted) {
    const auto store = must(shaderc_cook::Store::open(pack_or_folder));
    auto stored = must(store.program(wanted.file));
    if (shaderc_cook::cpp_hash(stored) != wanted.cpp_hash)
        throw std::runtime_error(stored.file + " has changed since this was built; build it again");
    return stored;
}

void run(const std::string& pack_or_folder, const std::string& picture, bool keeps_watching) {
    const auto shadow = load(pack_or_folder, *shaders::programs::shadow::find({{"SKINNED", "0"}}));
    const auto lit_program = load(pack_or_folder, *lit::find({{"SHADOWS", "1"}, {"FOG", "1"}, {"SKINNED", "0"}}));
    Gpu gpu;
    Renderer renderer(gpu, shadow, lit_program);
    save(renderer.draw(), picture);
    if (!keeps_watching) return;

    shaderc_cook::Reloader reloader(pack_or_folder);
    reloader.track(shadow);
    reloader.track(lit_program);
    for (;; std::this_thread::sleep_for(std::chrono::milliseconds(16))) {  // A game's frames.
        const shaderc_cook::ReloadNews news = reloader.poll();
        for (const shaderc_cook::Diagnostic& problem : news.problems)
            std::cout << to_string(problem) << '\n' << std::flush;
        for (const shaderc_cook::Reload& reload : news.reloads) {
            if (reload.cpp_changed || reload.layout_changed) {
                std::cout << "refused " << reload.stored.file << ": its layout changed; undo that, or build again"
                          << '\n'
                          << std::flush;
                continue;
            }
            renderer.make_pipeline(reload.stored);
            reloader.track(reload.stored);
            save(renderer.draw(), picture);
        }
    }
}

}  // namespace
}  // namespace example

int main(int argc, char** argv) {
    const std::vector<std::string> arguments(argv + 1, argv + argc);
    if (arguments.size() != 2 && (arguments.size() != 3 || arguments[2] != "--watch")) {
        std::cerr << "usage: lit-scene PACK|FOLDER PICTURE.png [--watch]\n";
        return 2;
    }
    try {
        example::run(arguments[0], arguments[1], arguments.size() == 3);
    } catch (const std::exception& error) {
        std::cerr << error.what() << '\n';
        return 1;
    }
}
