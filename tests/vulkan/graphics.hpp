// What an engine does with cooked files: load a program, fill its blocks, build its pipeline and draw.
#pragma once

#include <cstring>
#include <filesystem>

#include "shaderc_cook/lookup.hpp"
#include "vulkan/gpu.hpp"

namespace shaderc_cook::test {

struct CookedProgram {
    Program program{};
    std::vector<CookedStage> stages{};
};

/// Loads a program file and its modules, and checks that they belong together.
CookedProgram load_cooked(const std::filesystem::path& program_file);

/// The block of a uniform or storage buffer.
const BufferLayout& block_of(const Program& program, std::string_view resource);

/// Where a member lies. Throws unless it exists and has this size.
std::size_t offset_of(const BufferLayout& block, std::string_view path, std::size_t size);

/// Writes a member through its reflected offset, and grows `bytes` to hold it.
template <class T>
void put(Bytes& bytes, const BufferLayout& block, std::string_view path, const T& value) {
    const std::size_t offset = offset_of(block, path, sizeof(T));
    if (bytes.size() < offset + sizeof(T)) bytes.resize(offset + sizeof(T));
    std::memcpy(&bytes[offset], &value, sizeof(T));
}

template <class T>
T get(std::span<const std::byte> bytes, const BufferLayout& block, std::string_view path) {
    const std::size_t offset = offset_of(block, path, sizeof(T));
    if (bytes.size() < offset + sizeof(T)) throw std::out_of_range(std::string(path));
    T value{};
    std::memcpy(&value, &bytes[offset], sizeof(T));
    return value;
}

struct Pipeline {
    VkPipeline handle = VK_NULL_HANDLE;
    VkPipelineLayout layout = VK_NULL_HANDLE;
};

/// A graphics pipeline reads triangles or four-point patches from one vertex buffer. A ray tracing one has the
/// program's groups.
Pipeline create_pipeline(Gpu& gpu, const CookedProgram& cooked);

/// Has the layer check a graphics pipeline. The driver, which a broken one can crash, compiles nothing.
void show_to_the_layer(Gpu& gpu, const CookedProgram& cooked);

inline constexpr std::uint32_t picture_size = 8;
using Pixel = std::array<int, 4>;
using Picture = std::array<std::array<Pixel, picture_size>, picture_size>;  ///< [y][x]

/// Of one colour, in the general layout.
VkImageView texture_of(Gpu& gpu, const std::array<float, 4>& color);

/// Runs `draw` in a pass over an RGBA8 image that starts as all zeros.
Picture render(Gpu& gpu, const std::function<void(VkCommandBuffer)>& draw);

}  // namespace shaderc_cook::test
