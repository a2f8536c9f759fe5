// Vertex attribute descriptions from reflected inputs.
//
//     const auto vertex = shaderc_cook::vulkan::vertex_layout(program.vertex_inputs);
//     if (!vertex) return log(to_string(vertex.error()));
//     const VkVertexInputBindingDescription binding{0, vertex->stride, VK_VERTEX_INPUT_RATE_VERTEX};
//     input_state.pVertexAttributeDescriptions = vertex->attributes.data();
//
// For several buffers, such as one for each vertex and one for each instance, call it once for each with its inputs.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include <vulkan/vulkan_core.h>

#include "shaderc_cook/reflection.hpp"
#include "shaderc_cook/result.hpp"

namespace shaderc_cook::vulkan {

/// Bounds the work that an array's length can ask for. Drivers offer 16 to 64.
inline constexpr std::uint32_t max_vertex_locations = 1024;

/// One interleaved vertex buffer. Offsets and the stride are multiples of 4 bytes, or of 8 for 64-bit types.
struct VertexLayout {
    std::uint32_t stride = 0;
    std::vector<VkVertexInputAttributeDescription> attributes{};  ///< In order of location, which is memory order.
};

/// Gives one attribute for each matrix column and array element. A dvec3 or dvec4 is one attribute that takes two
/// locations. Variables that share a location by `component` share one attribute, wide enough for all of them.
///
/// Each format holds its variable exactly. That is only a default: Vulkan also lets `R8G8B8A8_UNORM` feed a vec4.
/// Fails for a type that no vertex format holds, and for variables of different scalar types on one location.
Result<VertexLayout> vertex_layout(std::span<const Variable> inputs, std::uint32_t binding = 0);

}  // namespace shaderc_cook::vulkan
