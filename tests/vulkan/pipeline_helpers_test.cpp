// Stage structures, specialization and descriptor writes by name. The example draws with them too.
#include "shaderc_cook/store.hpp"
#include "shaderc_cook/vulkan/descriptor_writes.hpp"
#include "shaderc_cook/vulkan/shader_stages.hpp"
#include "support/project.hpp"
#include "vulkan/graphics.hpp"

namespace shaderc_cook::test {
namespace {

/// As the generated header has it.
struct SpecConstants {
    struct Entry {
        std::uint32_t id, offset, size;
    };

    std::int32_t gain = 1;
    float bias = 0;
    static constexpr std::array<Entry, 2> map_entries{{{7, 0, 4}, {2, 4, 4}}};
};

class PipelineHelpers : public Project {
protected:
    PipelineHelpers() {
        box.write(
            "a.comp",
            stage_with("layout(constant_id = 7) const int GAIN = 1;\nlayout(constant_id = 2) const float BIAS = 0;\n"
                       "layout(binding = 0) buffer Out { float value; } results[2];\nlayout(binding = 1) uniform "
                       "sampler2D map;\n"
                       "layout(set = 1, binding = 0) uniform textureBuffer texels;",
                       "results[1].value = GAIN * textureLod(map, vec2(0), 0).g + BIAS;"));
        EXPECT_TRUE(cooks(R"("pack": "a.pack", "programs": {"a": ["a.comp"]})"));
        stored = must(must(Store::open(box / "a.pack")).program("a"));
    }

    StoredProgram stored;
    Gpu gpu;
};

TEST_F(PipelineHelpers, MakeAPipelineThatSeesItsConstantsAndDescriptors) {
    const SpecConstants constants{.gain = 40, .bias = 2};
    const VkSpecializationInfo specialization = vulkan::specialization_info(constants);
    const auto stages = must(vulkan::ShaderStages::create(
        gpu.device(), vulkan::load_module_functions(gpu.device(), vkGetDeviceProcAddr), stored, &specialization));
    auto info = typed<VkComputePipelineCreateInfo>(VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO);
    info.stage = stages.infos()[0];
    info.layout = must(gpu.layouts().pipeline_layout(stored.program.layout)).handle;
    VkPipeline pipeline = VK_NULL_HANDLE;
    check(vkCreateComputePipelines(gpu.device(), VK_NULL_HANDLE, 1, &info, nullptr, &pipeline),
          "vkCreateComputePipelines");
    gpu.own(pipeline, vkDestroyPipeline);

    const HostBuffer result = gpu.buffer(Bytes(4));
    VkSampler sampler =
        gpu.make(vkCreateSampler, vkDestroySampler, typed<VkSamplerCreateInfo>(VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO));
    VkDescriptorSet set = gpu.descriptor_set(stored.program.layout.sets[0], {});
    vulkan::DescriptorWrites writes(stored.program);
    writes.buffer("Out", gpu.buffer(Bytes(4)).whole())
        .buffer("results", result.whole(), 1)
        .image("map", {sampler, texture_of(gpu, {0, 1, 0, 1}), VK_IMAGE_LAYOUT_GENERAL});
    const auto list = must(writes.to_sets({&set, 1}));
    vkUpdateDescriptorSets(gpu.device(), static_cast<std::uint32_t>(list.size()), list.data(), 0, nullptr);
    gpu.submit([&](VkCommandBuffer commands) {
        vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
        vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, info.layout, 0, 1, &set, 0, nullptr);
        vkCmdDispatch(commands, 1, 1, 1);
    });
    EXPECT_EQ(get<float>(result.bytes, block_of(stored.program, "Out"), "value"), 42);
}

TEST_F(PipelineHelpers, AWriteThatDoesNotSuitItsBindingIsRefused) {
    const auto mistake_in = [&](const std::function<void(vulkan::DescriptorWrites&)>& write) {
        vulkan::DescriptorWrites writes(stored.program);
        write(writes);
        const auto list = writes.to_sets({});
        return list ? "" : list.error().message;
    };
    EXPECT_THAT(mistake_in([](auto& w) { w.buffer("mop", {}).buffer("map", {}); }),
                HasSubstr("no resource 'mop'; the nearest is 'map'"));
    EXPECT_THAT(mistake_in([](auto& w) { w.buffer("map", {}); }),
                HasSubstr("is a combined_image_sampler, so write it with image()"));
    EXPECT_THAT(mistake_in([](auto& w) { w.image("texels", {}); }), HasSubstr("write it with texel_buffer()"));
    EXPECT_THAT(mistake_in([](auto& w) { w.acceleration_structure("results", {}); }),
                HasSubstr("write it with buffer()"));
    EXPECT_THAT(mistake_in([](auto& w) { w.buffer("results", {}, 2); }), HasSubstr("has 2 elements"));
    EXPECT_THAT(mistake_in([](auto& w) { w.image("map", {}); }), HasSubstr("needs a sampler"));
    EXPECT_THAT(mistake_in([](auto& w) { w.texel_buffer("texels", {}); }),
                HasSubstr("set 1, for which no descriptor set was given"));
}

TEST_F(PipelineHelpers, ANameForTwoBindingsTakesItsStage) {
    box.write("b.vert", stage_with("layout(binding = 1) uniform samplerBuffer tex;"));
    box.write("b.frag", stage_with("layout(binding = 2) uniform samplerBuffer tex;"));
    ASSERT_TRUE(cooks(R"("programs": {"b": ["b.vert", "b.frag"]})"));
    const Program program = must(load_program(box / "out/b.program.json"));
    vulkan::DescriptorWrites unclear(program);
    EXPECT_THAT(unclear.texel_buffer("tex", VK_NULL_HANDLE).to_set(0).error().message,
                HasSubstr("the second is 'tex_fragment'"));
    vulkan::DescriptorWrites clear(program);
    EXPECT_EQ(must(clear.texel_buffer("tex_fragment", VK_NULL_HANDLE).to_set(0)).at(0).dstBinding, 2U);
}

}  // namespace
}  // namespace shaderc_cook::test
