// Small cooked programs, run on lavapipe under the validation layer.
#include <gmock/gmock.h>
#include <gtest/gtest-spi.h>

#include "shaderc_cook/link.hpp"
#include "shaderc_cook/vulkan/enums.hpp"
#include "shaderc_cook/vulkan/vertex_input.hpp"
#include "support/sandbox.hpp"
#include "vulkan/graphics.hpp"

namespace shaderc_cook::test {
namespace {

using Vec4 = std::array<float, 4>;

class Driver : public testing::Test {
protected:
    /// Cooks the sandbox's sources through a manifest with these extra keys.
    void cook(const std::string& keys) const {
        sandbox.write("shaderc-cook.json", R"({"sources": ["."], "output": "out", )" + keys + "}");
        sandbox.cook({});
    }

    [[nodiscard]] CookedProgram load(const std::string& name) const {
        return load_cooked(sandbox / ("out/" + name + std::string(program_suffix)));
    }

    Sandbox sandbox;
    Gpu gpu;
};

/// Each quarter of the picture is one colour: top left, top right, bottom left, bottom right.
Picture quarters(const std::array<Pixel, 4>& colors) {
    Picture picture{};
    for (std::size_t y = 0; y < picture_size; ++y) {
        for (std::size_t x = 0; x < picture_size; ++x) {
            picture[y][x] = colors[y * 2 / picture_size * 2 + x * 2 / picture_size];
        }
    }
    return picture;
}

TEST_F(Driver, AValidationMessageFailsTheTest) {
    const VkFenceCreateInfo unknown_flag{VK_STRUCTURE_TYPE_FENCE_CREATE_INFO, nullptr, 0x100};
    EXPECT_NONFATAL_FAILURE(gpu.make(vkCreateFence, vkDestroyFence, unknown_flag), "VUID-VkFenceCreateInfo-flags");
}

TEST_F(Driver, ComputeSeesWhatWasWrittenThroughReflectedOffsets) {
    const CookedStage stage = sandbox.cook_stage("sum.comp", R"(#version 460
        #extension GL_EXT_scalar_block_layout : require
        #extension GL_EXT_shader_explicit_arithmetic_types : require
        struct Light { vec3 color; float weights[3]; };
        layout(binding = 0, std140) uniform Padded { float bias; Light lights[2]; int grid[2][3]; } padded;
        layout(binding = 1, scalar) buffer Packed {
            uint8_t tiny; int16_t small; vec3 v; double wide; uint8_t last;
        } tight;
        layout(binding = 2, std430) buffer Results { float first; vec3 color; double wide; int sums[]; } results;
        layout(push_constant) uniform Push { layout(offset = 16) int extra; } push;
        void main() {
            results.first = padded.bias + padded.lights[1].weights[2];
            results.color = padded.lights[1].color * tight.v;
            results.wide = tight.wide * 2.0;
            results.sums[3] = padded.grid[1][2] + int(tight.tiny) + int(tight.small) + int(tight.last) + push.extra;
        })");
    const Reflection& reflection = stage.sidecar.reflection;
    const BufferLayout& padded = reflection.resources.at(0).buffer.value();
    const BufferLayout& tight = reflection.resources.at(1).buffer.value();
    const BufferLayout& results = reflection.resources.at(2).buffer.value();

    Buffers buffers;
    put(buffers[0], padded, "bias", 0.5F);
    put(buffers[0], padded, "lights[1].color", std::array{1.F, 2.F, 3.F});
    put(buffers[0], padded, "lights[1].weights[2]", 8.F);
    put(buffers[0], padded, "grid[1][2]", 50000);
    put(buffers[1], tight, "tiny", std::uint8_t{1});
    put(buffers[1], tight, "small", std::int16_t{4000});
    put(buffers[1], tight, "v", std::array{10.F, 20.F, 30.F});
    put(buffers[1], tight, "wide", 1e100);
    put(buffers[1], tight, "last", std::uint8_t{20});
    put(buffers[2], results, "sums[3]", 0);
    Bytes pushed;
    put(pushed, reflection.push_constants.at(0).buffer, "extra", 300);

    const Bytes after = gpu.run_compute(stage, buffers, {1, 1, 1}, pushed).at(2);

    EXPECT_EQ(get<float>(after, results, "first"), 8.5F);
    EXPECT_THAT((get<std::array<float, 3>>(after, results, "color")), testing::ElementsAre(10, 40, 90));
    EXPECT_EQ(get<double>(after, results, "wide"), 2e100);
    EXPECT_EQ(get<int>(after, results, "sums[3]"), 54321);
}

TEST_F(Driver, DrawReadsVerticesThroughReflectedAttributes) {
    sandbox.write("a.vert", R"(#version 460
        layout(location = 0) in vec2 corner;
        layout(location = 0, component = 2) in float green;
        layout(location = 1) in mat2x4 transform;  // Layer 1.4.309 takes a mat2 for one location, not two.
        layout(location = 4) in uint redAndBlue[2];
        layout(location = 0) flat out vec3 color;
        void main() {
            gl_Position = vec4((transform * corner).xy, 0, 1);
            color = vec3(redAndBlue[0] / 255.0, green, redAndBlue[1] / 255.0);
        })");
    sandbox.write("a.frag", R"(#version 460
        layout(location = 0) flat in vec3 color;
        layout(location = 0) out vec4 pixel;
        layout(push_constant) uniform Push { layout(offset = 8) float alpha; };
        void main() { pixel = vec4(color, alpha); })");
    cook(R"("programs": {"a": ["a.vert", "a.frag"]})");
    const CookedProgram cooked = load("a");

    struct Vertex {
        std::array<float, 2> corner;
        float green = 1;
        // A quarter turn, from the bottom right quarter to the bottom left.
        std::array<Vec4, 2> transform{{{0, 1, 0, 0}, {-1, 0, 0, 0}}};
        std::array<std::uint32_t, 2> red_and_blue{10, 30};
    };
    ASSERT_EQ(must(vulkan::vertex_layout(cooked.program.vertex_inputs)).stride, sizeof(Vertex));
    const std::array vertices{Vertex{{0, 0}}, Vertex{{3, 0}}, Vertex{{0, 3}}};
    const HostBuffer buffer = gpu.buffer(std::as_bytes(std::span(vertices)));
    const Pipeline pipeline = create_pipeline(gpu, cooked);

    const Picture picture = render(gpu, [&](VkCommandBuffer commands) {
        const PushConstantRange& range = cooked.program.layout.push_constant_ranges.at(0);
        const float alpha = 0.2F;
        const VkDeviceSize start = 0;
        vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline.handle);
        vkCmdBindVertexBuffers(commands, 0, 1, &buffer.handle, &start);
        vkCmdPushConstants(commands, pipeline.layout, vulkan::to_vk(range.stages), range.offset, sizeof alpha, &alpha);
        vkCmdDraw(commands, 3, 1, 0, 0);
    });

    EXPECT_EQ(picture, quarters({Pixel{}, Pixel{}, Pixel{10, 255, 30, 51}, Pixel{}}));
}

TEST_F(Driver, ASharedSetIsBoundOnceForTwoPipelines) {
    // Left alone, these two programs differ in bindings, stages and push constants.
    sandbox.write("left.vert", R"(#version 460
        layout(binding = 0) uniform Left { vec4 color; } left;
        layout(location = 0) flat out vec4 color;
        void main() {
            gl_Position = vec4(-3 * (gl_VertexIndex & 1), -3 * (gl_VertexIndex >> 1), 0, 1);
            color = left.color;
        })");
    sandbox.write("left.frag", R"(#version 460
        layout(location = 0) flat in vec4 color;
        layout(location = 0) out vec4 pixel;
        void main() { pixel = color; })");
    sandbox.write("right.vert", R"(#version 460
        void main() { gl_Position = vec4(3 * (gl_VertexIndex & 1), 3 * (gl_VertexIndex >> 1), 0, 1); })");
    sandbox.write("right.frag", R"(#version 460
        layout(binding = 0) uniform Left { vec4 color; } left;
        layout(binding = 1) readonly buffer Right { vec4 color; } right;
        layout(push_constant) uniform Push { float scale; };
        layout(location = 0) out vec4 pixel;
        void main() { pixel = left.color + right.color * scale; })");
    cook(R"("sharedSets": [0],
            "programs": {"left": ["left.vert", "left.frag"], "right": ["right.vert", "right.frag"]})");
    const CookedProgram left = load("left");
    const CookedProgram right = load("right");
    const Pipeline first = create_pipeline(gpu, left);
    const Pipeline second = create_pipeline(gpu, right);
    EXPECT_EQ(gpu.layouts().set_layout_count(), 1U);

    Buffers colors;
    put(colors[0], block_of(right.program, "left"), "color", Vec4{1, 0, 0, 1});
    put(colors[1], block_of(right.program, "right"), "color", Vec4{0, 0, 1, 0});
    VkDescriptorSet set = gpu.descriptor_set(left.program.layout.sets.at(0),
                                             {{0, gpu.buffer(colors[0]).whole()}, {1, gpu.buffer(colors[1]).whole()}});

    const Picture picture = render(gpu, [&](VkCommandBuffer commands) {
        const float scale = 0.4F;
        vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, first.layout, 0, 1, &set, 0, nullptr);
        vkCmdPushConstants(commands, first.layout, vulkan::to_vk(left.program.layout.push_constant_ranges.at(0).stages),
                           0, sizeof scale, &scale);
        for (const Pipeline& pipeline : {first, second}) {
            vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline.handle);
            vkCmdDraw(commands, 3, 1, 0, 0);
        }
    });

    EXPECT_EQ(picture, quarters({Pixel{255, 0, 0, 255}, Pixel{}, Pixel{}, Pixel{255, 0, 102, 255}}));
}

TEST_F(Driver, ADynamicBufferMovesBetweenDispatches) {
    sandbox.write("a.comp", R"(#version 460
        layout(set = 2, binding = 0) uniform Job { uint slot; uint value; } job;
        layout(set = 2, binding = 1) buffer Results { uint values[3]; } results;
        void main() { results.values[job.slot] = job.value; })");
    cook(R"("programs": {"a": ["a.comp"]}, "bindings": [{"name": "job", "dynamic": true}])");
    const CookedProgram cooked = load("a");
    const BufferLayout& job = block_of(cooked.program, "job");
    const BufferLayout& results = block_of(cooked.program, "results");

    const auto stride = std::max(job.size, static_cast<std::uint32_t>(gpu.limits().minUniformBufferOffsetAlignment));
    Bytes jobs;
    for (std::uint32_t i = 0; i < 3; ++i) {
        Bytes one(stride);
        put(one, job, "slot", 2 - i);
        put(one, job, "value", 100 + i);
        jobs.insert(jobs.end(), one.begin(), one.end());
    }
    const HostBuffer output = gpu.buffer(Bytes(results.size));
    VkDescriptorSet set = gpu.descriptor_set(cooked.program.layout.sets.at(2),
                                             {{0, {gpu.buffer(jobs).handle, 0, job.size}}, {1, output.whole()}});
    const Pipeline pipeline = create_pipeline(gpu, cooked);

    gpu.submit([&](VkCommandBuffer commands) {
        vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline.handle);
        for (std::uint32_t offset = 0; offset < jobs.size(); offset += stride) {
            vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline.layout, 2, 1, &set, 1, &offset);
            vkCmdDispatch(commands, 1, 1, 1);
        }
    });

    EXPECT_THAT((get<std::array<int, 3>>(output.bytes, results, "values")), testing::ElementsAre(102, 101, 100));
}

TEST_F(Driver, AThousandProgramsOverTenLayoutsCreateTenObjects) {
    // LAYOUT changes the binding. LENGTH changes only the block, and so the program's own hash.
    sandbox.write("a.comp", R"(#version 460
        layout(binding = LAYOUT) buffer Data { uint values[LENGTH]; };
        void main() { values[0] = 1; })");
    const auto one_to = [](int last) {
        std::string list = "[1";
        for (int i = 2; i <= last; ++i) list += ',' + std::to_string(i);
        return list + ']';
    };
    cook(R"("programs": {"a": ["a.comp"]}, "rules": [{"match": "a.comp", "matrix": {"LAYOUT": )" + one_to(10) +
         R"(, "LENGTH": )" + one_to(100) + "}}]");

    std::set<std::uint64_t> programs;
    std::set<VkDescriptorSetLayout> set_layouts;
    std::set<VkPipelineLayout> pipeline_layouts;
    for (const auto& entry : std::filesystem::directory_iterator(sandbox / "out")) {
        if (!entry.path().string().ends_with(program_suffix)) continue;
        const Program program = must(load_program(entry.path()));
        const auto layout = must(gpu.layouts().pipeline_layout(program.layout));
        programs.insert(program.stable_hash);
        set_layouts.insert(layout.sets.begin(), layout.sets.end());
        pipeline_layouts.insert(layout.handle);
    }

    EXPECT_EQ(programs.size(), 1000U);
    EXPECT_EQ(set_layouts.size(), 10U);
    EXPECT_EQ(pipeline_layouts.size(), 10U);
    EXPECT_EQ(gpu.layouts().set_layout_count(), 10U);
    EXPECT_EQ(gpu.layouts().pipeline_layout_count(), 10U);
}

}  // namespace
}  // namespace shaderc_cook::test
