#include "renderer.hpp"

#include <utility>

#include <shaderc_cook/vulkan/descriptor_pool.hpp>
#include <shaderc_cook/vulkan/descriptor_writes.hpp>
#include <shaderc_cook/vulkan/shader_stages.hpp>
#include <shaderc_cook/vulkan/vertex_input.hpp>

namespace example {
namespace {

namespace vulkan = shaderc_cook::vulkan;

constexpr VkFormat color_format = VK_FORMAT_R8G8B8A8_SRGB;
constexpr VkFormat depth_format = VK_FORMAT_D32_SFLOAT;
constexpr VkImageUsageFlags depth_usage = VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT;
constexpr VkExtent2D shadow_size{1024, 1024};
constexpr VkSampleCountFlagBits samples = VK_SAMPLE_COUNT_4_BIT;

std::uint32_t count_of(const auto& list) { return static_cast<std::uint32_t>(list.size()); }

VkRenderingAttachmentInfo cleared(const Image& image, VkClearValue value) {
    return {.sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
            .imageView = image.view,
            .imageLayout = VK_IMAGE_LAYOUT_GENERAL,
            .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR,
            .clearValue = value};
}

}  // namespace

Renderer::Renderer(Gpu& gpu, const shaderc_cook::StoredProgram& shadow, const shaderc_cook::StoredProgram& lit_program)
    : gpu_(gpu),
      scene_(make_scene(static_cast<float>(size.width) / size.height)),
      layouts_(gpu.device(), vulkan::load_layout_functions(gpu.device(), vkGetDeviceProcAddr)),
      shadow_{must(layouts_.pipeline_layout(shadow.program.layout)),
              gpu.image(depth_format, shadow_size, depth_usage | VK_IMAGE_USAGE_SAMPLED_BIT, VK_SAMPLE_COUNT_1_BIT)},
      lit_{must(layouts_.pipeline_layout(lit_program.program.layout)),
           gpu.image(depth_format, size, depth_usage, samples)},
      color_(gpu.image(color_format, size, VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT, samples)),

      resolved_(gpu.image(color_format, size, VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT,
                          VK_SAMPLE_COUNT_1_BIT)),
      vertices_(gpu.buffer_of<Vertex>(scene_.triangles)),
      pixels_(gpu.buffer(std::size_t{4} * size.width * size.height)) {
    make_descriptor_sets(lit_program.program);
    make_pipeline(shadow);
    make_pipeline(lit_program);
}

Renderer::~Renderer() {
    for (const Pass* pass : {&shadow_, &lit_}) vkDestroyPipeline(gpu_.device(), pass->pipeline, nullptr);
}

void Renderer::make_descriptor_sets(const shaderc_cook::Program& program) {
    const auto sizes = must(vulkan::pool_sizes(program.layout.sets, count_of(scene_.balls)));
    VkDescriptorPool pool =
        gpu_.make(vkCreateDescriptorPool, vkDestroyDescriptorPool,
                  VkDescriptorPoolCreateInfo{
                      VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, nullptr, vulkan::pool_flags(program.layout.sets),
                      count_of(scene_.balls) * count_of(lit_.layout.sets), count_of(sizes), sizes.data()});
    const VkDescriptorBufferInfo frame = gpu_.uniforms(scene_.frame);
    const VkDescriptorBufferInfo lights = gpu_.uniforms(scene_.lights);
    const VkDescriptorImageInfo shadow_map = gpu_.shadow_map(shadow_.depth);
    const VkDescriptorImageInfo white = gpu_.texture({{1, 1, 1, 1}});
    const VkDescriptorImageInfo flat = gpu_.texture({{0.5F, 0.5F, 1, 1}});

    for (const Ball& ball : scene_.balls) {
        std::vector<VkDescriptorSet>& sets = sets_.emplace_back(lit_.layout.sets.size());
        const VkDescriptorSetAllocateInfo allocation{VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, nullptr, pool,
                                                     count_of(lit_.layout.sets), lit_.layout.sets.data()};
        check(vkAllocateDescriptorSets(gpu_.device(), &allocation, sets.data()), "vkAllocateDescriptorSets");

        vulkan::DescriptorWrites writes(program);
        writes.buffer("frame", frame).buffer("lights", lights).image("shadowMap", shadow_map);
        writes.buffer("material", gpu_.uniforms(ball.material)).buffer("object", gpu_.uniforms(ball.object));
        writes.image("baseColorMap", white).image("normalMap", flat).image("ormMap", white);
        const auto list = must(writes.to_sets(sets));
        vkUpdateDescriptorSets(gpu_.device(), count_of(list), list.data(), 0, nullptr);
    }
}

void Renderer::make_pipeline(const shaderc_cook::StoredProgram& stored) {
    const bool is_lit = !stored.program.fragment_outputs.empty();
    Pass& pass = is_lit ? lit_ : shadow_;
    const lit::SpecConstants constants{.PCF_RADIUS = 2, .SHADOW_NORMAL_BIAS = 0.05F};
    const VkSpecializationInfo specialization = vulkan::specialization_info(constants);
    const auto functions = vulkan::load_module_functions(gpu_.device(), vkGetDeviceProcAddr);
    const auto stages = must(vulkan::ShaderStages::create(gpu_.device(), functions, stored, &specialization));
    const vulkan::VertexLayout vertex = must(vulkan::vertex_layout(stored.program.vertex_inputs));

    const VkVertexInputBindingDescription binding{0, sizeof(Vertex), VK_VERTEX_INPUT_RATE_VERTEX};
    const VkPipelineVertexInputStateCreateInfo input{VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
                                                     nullptr,
                                                     0,
                                                     1,
                                                     &binding,
                                                     count_of(vertex.attributes),
                                                     vertex.attributes.data()};
    const VkPipelineInputAssemblyStateCreateInfo assembly{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
        .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST};
    const VkRect2D scissor{{}, is_lit ? size : shadow_size};
    const VkViewport viewport{0, 0, static_cast<float>(scissor.extent.width), static_cast<float>(scissor.extent.height),
                              0, 1};
    const VkPipelineViewportStateCreateInfo viewports{
        VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO, nullptr, 0, 1, &viewport, 1, &scissor};
    const VkPipelineRasterizationStateCreateInfo raster{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO,

        .lineWidth = 1};
    const VkPipelineMultisampleStateCreateInfo multisample{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
        .rasterizationSamples = is_lit ? samples : VK_SAMPLE_COUNT_1_BIT};
    const VkPipelineDepthStencilStateCreateInfo depth{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
        .depthTestEnable = VK_TRUE,
        .depthWriteEnable = VK_TRUE,
        .depthCompareOp = VK_COMPARE_OP_LESS};
    const VkPipelineColorBlendAttachmentState opaque{.colorWriteMask = 0xF};
    const VkPipelineColorBlendStateCreateInfo blend{.sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
                                                    .attachmentCount = is_lit ? 1U : 0U,
                                                    .pAttachments = &opaque};
    const VkPipelineRenderingCreateInfo formats{VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO,
                                                nullptr,
                                                0,
                                                blend.attachmentCount,
                                                &color_format,
                                                depth_format};
    const VkGraphicsPipelineCreateInfo info{.sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                                            .pNext = &formats,
                                            .stageCount = count_of(stages.infos()),
                                            .pStages = stages.infos().data(),
                                            .pVertexInputState = &input,
                                            .pInputAssemblyState = &assembly,
                                            .pViewportState = &viewports,
                                            .pRasterizationState = &raster,
                                            .pMultisampleState = &multisample,
                                            .pDepthStencilState = &depth,
                                            .pColorBlendState = &blend,
                                            .layout = pass.layout.handle};
    VkPipeline pipeline = VK_NULL_HANDLE;
    check(vkCreateGraphicsPipelines(gpu_.device(), VK_NULL_HANDLE, 1, &info, nullptr, &pipeline),
          "vkCreateGraphicsPipelines");
    vkDestroyPipeline(gpu_.device(), std::exchange(pass.pipeline, pipeline), nullptr);
}

void Renderer::draw_pass(VkCommandBuffer commands, const Pass& pass, VkExtent2D area,
                         std::span<const VkRenderingAttachmentInfo> colors) const {
    const VkRenderingAttachmentInfo depth = cleared(pass.depth, {.depthStencil = {1, 0}});
    const VkRenderingInfo info{
        VK_STRUCTURE_TYPE_RENDERING_INFO, nullptr, 0, {{}, area}, 1, 0, count_of(colors), colors.data(), &depth};
    vkCmdBeginRendering(commands, &info);
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pass.pipeline);
    // Shadows need no material, and the floor casts none.
    const std::uint32_t first_set = colors.empty() ? lit::bindings::object.set : lit::bindings::material.set;
    for (const std::vector<VkDescriptorSet>& sets : std::span(sets_).subspan(colors.empty() ? 1 : 0)) {
        static_assert(lit::bindings::object.type == VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC);
        const std::uint32_t object_offset = 0;
        vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pass.layout.handle, first_set,
                                count_of(sets) - first_set, &sets[first_set], 1, &object_offset);
        vkCmdDraw(commands, count_of(scene_.triangles), 1, 0, 0);
    }
    vkCmdEndRendering(commands);
    barrier(commands);
}

std::span<const std::byte> Renderer::draw() {
    const auto& sky = scene_.frame.skyRadiance;
    VkRenderingAttachmentInfo color = cleared(color_, {.color = {{sky[0], sky[1], sky[2], 1}}});
    color.resolveMode = VK_RESOLVE_MODE_AVERAGE_BIT;
    color.resolveImageView = resolved_.view;
    color.resolveImageLayout = VK_IMAGE_LAYOUT_GENERAL;

    gpu_.submit([&](VkCommandBuffer commands) {
        const VkDeviceSize start = 0;
        vkCmdBindVertexBuffers(commands, 0, 1, &vertices_.handle, &start);
        // The manifest shares set 0 between the programs, so it is bound once for both.
        vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, lit_.layout.handle, 0, 1, sets_[0].data(), 0,
                                nullptr);
        const shaders::programs::shadow::ShadowPass first{.cascade = 0};
        const auto& range = shaders::programs::shadow::push_ranges[0];
        vkCmdPushConstants(commands, shadow_.layout.handle, range.stages, range.offset, range.size, &first);
        draw_pass(commands, shadow_, shadow_size, {});
        draw_pass(commands, lit_, size, {&color, 1});
        const VkBufferImageCopy copy{.imageSubresource = {resolved_.aspect, 0, 0, 1},
                                     .imageExtent = {size.width, size.height, 1}};
        vkCmdCopyImageToBuffer(commands, resolved_.handle, VK_IMAGE_LAYOUT_GENERAL, pixels_.handle, 1, &copy);
    });
    return pixels_.bytes;
}

}  // namespace example
