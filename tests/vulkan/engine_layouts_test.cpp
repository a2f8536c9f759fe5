// The engine's own layouts and ray tracing groups, run on lavapipe under the validation layer.
#include "shaderc_cook/vulkan/descriptor_pool.hpp"
#include "shaderc_cook/vulkan/descriptor_writes.hpp"
#include "shaderc_cook/vulkan/enums.hpp"
#include "support/project.hpp"
#include "vulkan/graphics.hpp"

namespace shaderc_cook::test {
namespace {

using Four = std::array<float, 4>;

class EngineLayouts : public Project {
protected:
    CookedProgram cooked(std::string_view keys) {
        EXPECT_TRUE(cooks(keys));
        return load_cooked(box / "out/a.program.json");
    }

    static VkWriteDescriptorSet write_to(std::uint32_t binding, VkDescriptorType type) {
        auto write = typed<VkWriteDescriptorSet>(VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET);
        write.dstBinding = binding;
        write.descriptorCount = 1;
        write.descriptorType = type;
        return write;
    }

    /// Pushes set 0: the results at binding 0, and then `more`. Returns what `run` left in the results.
    Four results_of(const Pipeline& pipeline, VkPipelineBindPoint point, std::vector<VkWriteDescriptorSet> more,
                    const std::function<void(VkCommandBuffer)>& run) {
        const HostBuffer results = gpu.buffer(Bytes(sizeof(Four)));
        const VkDescriptorBufferInfo whole = results.whole();
        more.emplace_back(write_to(0, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER)).pBufferInfo = &whole;
        gpu.submit([&](VkCommandBuffer commands) {
            vkCmdBindPipeline(commands, point, pipeline.handle);
            gpu.load<PFN_vkCmdPushDescriptorSetKHR>("vkCmdPushDescriptorSetKHR")(
                commands, point, pipeline.layout, 0, static_cast<std::uint32_t>(more.size()), more.data());
            run(commands);
        });
        Four values{};
        std::memcpy(values.data(), results.bytes.data(), sizeof values);
        return values;
    }

    Four dispatched(const CookedProgram& program, std::vector<VkWriteDescriptorSet> more = {}) {
        return results_of(create_pipeline(gpu, program), VK_PIPELINE_BIND_POINT_COMPUTE, std::move(more),
                          [](VkCommandBuffer commands) { vkCmdDispatch(commands, 1, 1, 1); });
    }

    VkSampler sampler_with(VkSamplerAddressMode mode) {
        auto info = typed<VkSamplerCreateInfo>(VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO);
        info.addressModeU = mode;
        info.borderColor = VK_BORDER_COLOR_FLOAT_OPAQUE_WHITE;
        return gpu.make(vkCreateSampler, vkDestroySampler, info);
    }

    VkAccelerationStructureKHR empty_scene();

    const std::string results_block = "layout(binding = 0) buffer Results { vec4 results; };\n";
    const std::string pushed = R"("sets": [{"set": 0, "flags": ["push_descriptor"]}], )";
    const std::string compute_program = R"("programs": {"a": ["a.comp"]})";
    Gpu gpu;
};

TEST_F(EngineLayouts, DispatchesThroughAPushDescriptorSet) {
    box.write("a.comp", stage_with(results_block, "results = vec4(1, 2, 3, 4);"));
    const CookedProgram program = cooked(pushed + compute_program);
    EXPECT_THAT(dispatched(program), ElementsAre(1, 2, 3, 4));
    EXPECT_THAT(must(vulkan::pool_sizes(program.program.layout.sets)), IsEmpty());
}

TEST_F(EngineLayouts, SamplesThroughTheImmutableSamplerThatIsNamed) {
    box.write("a.comp", stage_with(results_block + "layout(binding = 1) uniform sampler2D map;",
                                   "results = textureLod(map, vec2(5, 0.5), 0);"));
    const auto with = [&](std::string_view name) {
        return cooked(
            concat(pushed, compute_program, R"(, "bindings": [{"name": "map", "immutableSamplers": ")", name, "\"}]"));
    };
    const auto unknown = gpu.layouts().pipeline_layout(with("edge").program.layout);
    ASSERT_FALSE(unknown);
    EXPECT_THAT(unknown.error().diagnostic.message, HasSubstr("give the sampler 'edge' to add_sampler"));
    ASSERT_TRUE(gpu.layouts().add_sampler("edge", sampler_with(VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE)));
    ASSERT_TRUE(gpu.layouts().add_sampler("border", sampler_with(VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_BORDER)));
    EXPECT_FALSE(gpu.layouts().add_sampler("edge", sampler_with(VK_SAMPLER_ADDRESS_MODE_REPEAT)));

    const VkDescriptorImageInfo green{VK_NULL_HANDLE, texture_of(gpu, {0, 1, 0, 1}), VK_IMAGE_LAYOUT_GENERAL};
    VkWriteDescriptorSet map = write_to(1, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER);
    map.pImageInfo = &green;
    EXPECT_THAT(dispatched(with("edge"), {map}), ElementsAre(0, 1, 0, 1));
    EXPECT_THAT(dispatched(with("border"), {map}), ElementsAre(1, 1, 1, 1));
}

TEST_F(EngineLayouts, TheEnginesOwnLayoutStandsInAndIsChecked) {
    box.write("a.comp", stage_with(results_block, "results = vec4(7);"));
    CookedProgram program = cooked(R"("sets": [{"set": 0, "external": "mine"}], )" + compute_program);
    const auto refusal = [&] {
        const auto layout = gpu.layouts().pipeline_layout(program.program.layout);
        return layout ? "" : layout.error().diagnostic.message;
    };
    EXPECT_THAT(refusal(), HasSubstr("give it to add_set_layout"));

    const VkDescriptorSetLayoutBinding binding{0, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1, VK_SHADER_STAGE_ALL, nullptr};
    VkDescriptorSetLayout mine =
        gpu.make(vkCreateDescriptorSetLayout, vkDestroyDescriptorSetLayout,
                 VkDescriptorSetLayoutCreateInfo{VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, nullptr,
                                                 VK_DESCRIPTOR_SET_LAYOUT_CREATE_PUSH_DESCRIPTOR_BIT_KHR, 1, &binding});
    ASSERT_TRUE(gpu.layouts().add_set_layout(
        "mine", mine,
        SetLayout{.bindings = {{0, DescriptorType::storage_buffer, 1, {Stage::vertex, Stage::compute}}}}));
    EXPECT_THAT(dispatched(program), ElementsAre(7, 7, 7, 7));
    EXPECT_EQ(gpu.layouts().set_layout_count(), 0U);

    program.program.layout.sets[0].bindings[0].count = 2;
    EXPECT_THAT(refusal(), HasSubstr("the engine's layout 'mine' has a count of 1, and 2 are needed"));
}

TEST_F(EngineLayouts, AMutableBindingWithAllStagesMakesAPipeline) {
    if (!gpu.supports("mutable descriptors")) GTEST_SKIP() << "this lavapipe has no mutable descriptors";
    box.write("a.comp", stage_with("layout(binding = 0) buffer B { vec4 v; } buffers[2];\nlayout(binding = 0, rgba8) "
                                   "uniform image2D images[2];",
                                   "buffers[0].v = imageLoad(images[1], ivec2(0));"));
    const CookedProgram program =
        cooked(compute_program +
               R"(, "bindings": [{"binding": 0, "stages": "all", "mutable": ["storage_buffer", "storage_image"]}])");
    EXPECT_NE(create_pipeline(gpu, program).handle, VK_NULL_HANDLE);
    EXPECT_NE(gpu.descriptor_set(program.program.layout.sets.at(0), {}), VK_NULL_HANDLE);
    EXPECT_EQ(vulkan::to_vk(program.program.layout.sets[0].bindings.at(0).stages), VK_SHADER_STAGE_ALL);
}

VkAccelerationStructureKHR EngineLayouts::empty_scene() {
    auto geometry = typed<VkAccelerationStructureGeometryKHR>(VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_KHR);
    geometry.geometryType = VK_GEOMETRY_TYPE_INSTANCES_KHR;
    geometry.geometry.instances.sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_INSTANCES_DATA_KHR;
    geometry.geometry.instances.data.deviceAddress =
        gpu.address_of(gpu.buffer(Bytes(64), VK_BUFFER_USAGE_ACCELERATION_STRUCTURE_BUILD_INPUT_READ_ONLY_BIT_KHR));
    auto build = typed<VkAccelerationStructureBuildGeometryInfoKHR>(
        VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_BUILD_GEOMETRY_INFO_KHR);
    build.geometryCount = 1;
    build.pGeometries = &geometry;
    const std::uint32_t no_instances = 0;
    auto sizes =
        typed<VkAccelerationStructureBuildSizesInfoKHR>(VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_BUILD_SIZES_INFO_KHR);
    gpu.load<PFN_vkGetAccelerationStructureBuildSizesKHR>("vkGetAccelerationStructureBuildSizesKHR")(
        gpu.device(), VK_ACCELERATION_STRUCTURE_BUILD_TYPE_DEVICE_KHR, &build, &no_instances, &sizes);

    auto info = typed<VkAccelerationStructureCreateInfoKHR>(VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_CREATE_INFO_KHR);
    info.size = sizes.accelerationStructureSize;
    info.buffer = gpu.buffer(Bytes(info.size), VK_BUFFER_USAGE_ACCELERATION_STRUCTURE_STORAGE_BIT_KHR).handle;
    build.dstAccelerationStructure =
        gpu.make(gpu.load<PFN_vkCreateAccelerationStructureKHR>("vkCreateAccelerationStructureKHR"),
                 gpu.load<PFN_vkDestroyAccelerationStructureKHR>("vkDestroyAccelerationStructureKHR"), info);
    build.scratchData.deviceAddress =
        (gpu.address_of(gpu.buffer(Bytes(sizes.buildScratchSize + 256))) + 255) / 256 * 256;
    const VkAccelerationStructureBuildRangeInfoKHR range{};
    const auto* ranges = &range;
    gpu.submit([&](VkCommandBuffer commands) {
        gpu.load<PFN_vkCmdBuildAccelerationStructuresKHR>("vkCmdBuildAccelerationStructuresKHR")(commands, 1, &build,
                                                                                                 &ranges);
    });
    return build.dstAccelerationStructure;
}

TEST_F(EngineLayouts, RaysReachTheMissShaderOfTheirGroup) {
    if (!gpu.supports("RayTracingKHR")) GTEST_SKIP() << "this lavapipe has no ray tracing";
    const std::string extension = "#extension GL_EXT_ray_tracing : require\n";
    box.write("a.rgen", stage_with(extension + results_block +
                                       "layout(binding = 1) uniform accelerationStructureEXT scene;\nlayout(location = "
                                       "0) rayPayloadEXT float seen;",
                                   "for (int miss = 0; miss < 2; ++miss) { traceRayEXT(scene, 0, 255, 0, 0, miss, "
                                   "vec3(0), 0, vec3(1), 9, 0); results[miss] = seen; }"));
    box.write("sky.rmiss", stage_with(extension + "layout(location = 0) rayPayloadInEXT float seen;", "seen = 10;"));
    box.write("shadow.rmiss", stage_with(extension + "layout(location = 0) rayPayloadInEXT float seen;", "seen = 20;"));
    VkAccelerationStructureKHR scene = empty_scene();
    auto rays = typed<VkPhysicalDeviceRayTracingPipelinePropertiesKHR>(
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_RAY_TRACING_PIPELINE_PROPERTIES_KHR);
    VkPhysicalDeviceProperties2 properties{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, &rays, {}};
    vkGetPhysicalDeviceProperties2(gpu.physical_device(), &properties);

    const auto traced = [&](std::string_view misses) {
        const CookedProgram program = cooked(
            concat(pushed, R"("programs": {"a": {"stages": ["sky.rmiss", "shadow.rmiss"], "groups": ["a.rgen", )",
                   misses, "]}}"));
        const Pipeline pipeline = create_pipeline(gpu, program);
        vulkan::DescriptorWrites writes(program.program);
        const VkDeviceSize stride = std::max(rays.shaderGroupBaseAlignment, rays.shaderGroupHandleSize);
        const HostBuffer table = gpu.buffer(Bytes(4 * stride), VK_BUFFER_USAGE_SHADER_BINDING_TABLE_BIT_KHR);
        const VkDeviceSize slack = (stride - gpu.address_of(table) % stride) % stride;
        for (std::uint32_t group = 0; group < 3; ++group) {
            check(gpu.load<PFN_vkGetRayTracingShaderGroupHandlesKHR>("vkGetRayTracingShaderGroupHandlesKHR")(
                      gpu.device(), pipeline.handle, group, 1, rays.shaderGroupHandleSize,
                      &table.bytes[slack + group * stride]),
                  "getting a group's handle");
        }
        const VkStridedDeviceAddressRegionKHR raygen{gpu.address_of(table) + slack, stride, stride};
        const VkStridedDeviceAddressRegionKHR miss{raygen.deviceAddress + stride, stride, 2 * stride};
        const VkStridedDeviceAddressRegionKHR none{};
        return results_of(pipeline, VK_PIPELINE_BIND_POINT_RAY_TRACING_KHR,
                          must(writes.acceleration_structure("scene", scene).to_set(0)), [&](VkCommandBuffer commands) {
                              gpu.load<PFN_vkCmdTraceRaysKHR>("vkCmdTraceRaysKHR")(commands, &raygen, &miss, &none,
                                                                                   &none, 1, 1, 1);
                          });
    };
    EXPECT_THAT(traced(R"("sky.rmiss", "shadow.rmiss")"), ElementsAre(10, 20, 0, 0));
    EXPECT_THAT(traced(R"("shadow.rmiss", "sky.rmiss")"), ElementsAre(20, 10, 0, 0));
}

}  // namespace
}  // namespace shaderc_cook::test
