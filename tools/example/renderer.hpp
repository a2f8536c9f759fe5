// Draws the scene with the programs "shadow" and "lit". This is where shaderc-cook's libraries do their work.
#pragma once

#include <shaderc_cook/pack.hpp>
#include <shaderc_cook/vulkan/layout_cache.hpp>

#include "gpu.hpp"
#include "scene.hpp"

namespace example {

/// The value, or an exception with the error's text.
template <class T, class Error>
T must(shaderc_cook::Result<T, Error> result) {
    if (result) return *std::move(result);
    if constexpr (std::is_same_v<Error, shaderc_cook::Diagnostic>) {
        throw std::runtime_error(to_string(result.error()));
    } else {
        throw std::runtime_error(to_string(result.error().diagnostic));
    }
}

class Renderer {
public:
    static constexpr VkExtent2D size{960, 320};

    Renderer(Gpu& gpu, const shaderc_cook::StoredProgram& shadow, const shaderc_cook::StoredProgram& lit_program);
    Renderer(const Renderer&) = delete;
    Renderer& operator=(const Renderer&) = delete;
    ~Renderer();

    /// For a new version of either program, with the same layout. If it throws, the old pipeline stays.
    void make_pipeline(const shaderc_cook::StoredProgram& stored);

    /// RGBA, row by row.
    std::span<const std::byte> draw();

private:
    struct Pass {
        shaderc_cook::vulkan::CachedPipelineLayout layout{};
        Image depth{};
        VkPipeline pipeline = VK_NULL_HANDLE;
    };

    void draw_pass(VkCommandBuffer commands, const Pass& pass, VkExtent2D area,
                   std::span<const VkRenderingAttachmentInfo> colors) const;
    void make_descriptor_sets(const shaderc_cook::Program& program);

    Gpu& gpu_;
    Scene scene_;
    shaderc_cook::vulkan::LayoutCache layouts_;
    Pass shadow_;
    Pass lit_;
    Image color_;
    Image resolved_;
    Buffer vertices_;
    Buffer pixels_;
    std::vector<std::vector<VkDescriptorSet>> sets_;  ///< For each ball.
};

}  // namespace example
