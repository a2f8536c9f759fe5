#include "vulkan/graphics.hpp"

#include "shaderc_cook/vulkan/shader_groups.hpp"
#include "shaderc_cook/vulkan/vertex_input.hpp"

namespace shaderc_cook::test {
namespace {

constexpr VkFormat color_format = VK_FORMAT_R8G8B8A8_UNORM;
constexpr VkRect2D whole_picture{{0, 0}, {picture_size, picture_size}};
constexpr VkImageSubresourceRange whole_image{VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1};

VkPipeline graphics_pipeline(Gpu& gpu, const CookedProgram& cooked, VkPipelineLayout layout,
                             VkPipelineCreateFlags flags = 0) {
    std::vector<VkPipelineShaderStageCreateInfo> stages;
    bool is_tessellated = false;
    for (const CookedStage& stage : cooked.stages) {
        stages.push_back(gpu.stage_info(stage));
        is_tessellated |= stage.sidecar.reflection.stage == Stage::tess_control;
    }

    const vulkan::VertexLayout vertex = must(vulkan::vertex_layout(cooked.program.vertex_inputs));
    const VkVertexInputBindingDescription binding{0, vertex.stride, VK_VERTEX_INPUT_RATE_VERTEX};
    auto input = typed<VkPipelineVertexInputStateCreateInfo>(VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO);
    input.vertexBindingDescriptionCount = vertex.attributes.empty() ? 0 : 1;
    input.pVertexBindingDescriptions = &binding;
    input.vertexAttributeDescriptionCount = static_cast<std::uint32_t>(vertex.attributes.size());
    input.pVertexAttributeDescriptions = vertex.attributes.data();

    const VkPipelineInputAssemblyStateCreateInfo assembly{
        VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO, nullptr, 0,
        is_tessellated ? VK_PRIMITIVE_TOPOLOGY_PATCH_LIST : VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST, VK_FALSE};
    const VkPipelineTessellationStateCreateInfo patches{VK_STRUCTURE_TYPE_PIPELINE_TESSELLATION_STATE_CREATE_INFO,
                                                        nullptr, 0, 4};
    const VkViewport viewport{0, 0, picture_size, picture_size, 0, 1};
    const VkPipelineViewportStateCreateInfo view{
        VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO, nullptr, 0, 1, &viewport, 1, &whole_picture};
    auto raster =
        typed<VkPipelineRasterizationStateCreateInfo>(VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO);
    raster.lineWidth = 1;
    auto samples =
        typed<VkPipelineMultisampleStateCreateInfo>(VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO);
    samples.rasterizationSamples = VK_SAMPLE_COUNT_1_BIT;
    const auto depth =
        typed<VkPipelineDepthStencilStateCreateInfo>(VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO);

    // A program has one colour output, or else draws only depth.
    const std::uint32_t colors = cooked.program.fragment_outputs.empty() ? 0 : 1;
    VkPipelineColorBlendAttachmentState opaque{};
    opaque.colorWriteMask = 0xF;
    auto blend = typed<VkPipelineColorBlendStateCreateInfo>(VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO);
    blend.attachmentCount = colors;
    blend.pAttachments = &opaque;
    auto targets = typed<VkPipelineRenderingCreateInfo>(VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO);
    targets.colorAttachmentCount = colors;
    targets.pColorAttachmentFormats = &color_format;
    targets.depthAttachmentFormat = colors == 0 ? VK_FORMAT_D32_SFLOAT : VK_FORMAT_UNDEFINED;

    auto info = typed<VkGraphicsPipelineCreateInfo>(VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO);
    info.pNext = &targets;
    info.flags = flags;
    info.stageCount = static_cast<std::uint32_t>(stages.size());
    info.pStages = stages.data();
    info.pVertexInputState = &input;
    info.pInputAssemblyState = &assembly;
    info.pTessellationState = is_tessellated ? &patches : nullptr;
    info.pViewportState = &view;
    info.pRasterizationState = &raster;
    info.pMultisampleState = &samples;
    info.pDepthStencilState = &depth;
    info.pColorBlendState = &blend;
    info.layout = layout;
    VkPipeline pipeline = VK_NULL_HANDLE;
    const VkResult result = vkCreateGraphicsPipelines(gpu.device(), VK_NULL_HANDLE, 1, &info, nullptr, &pipeline);
    if (result != VK_PIPELINE_COMPILE_REQUIRED) check(result, "vkCreateGraphicsPipelines");
    return gpu.own(pipeline, vkDestroyPipeline);
}

VkPipeline ray_tracing_pipeline(Gpu& gpu, const CookedProgram& cooked, VkPipelineLayout layout) {
    std::vector<VkPipelineShaderStageCreateInfo> stages;
    for (const CookedStage& stage : cooked.stages) stages.push_back(gpu.stage_info(stage));
    const auto groups = vulkan::shader_groups(cooked.program);
    auto info = typed<VkRayTracingPipelineCreateInfoKHR>(VK_STRUCTURE_TYPE_RAY_TRACING_PIPELINE_CREATE_INFO_KHR);
    info.stageCount = static_cast<std::uint32_t>(stages.size());
    info.pStages = stages.data();
    info.groupCount = static_cast<std::uint32_t>(groups.size());
    info.pGroups = groups.data();
    info.maxPipelineRayRecursionDepth = 1;
    info.layout = layout;
    const auto create = gpu.load<PFN_vkCreateRayTracingPipelinesKHR>("vkCreateRayTracingPipelinesKHR");
    VkPipeline pipeline = VK_NULL_HANDLE;
    check(create(gpu.device(), VK_NULL_HANDLE, VK_NULL_HANDLE, 1, &info, nullptr, &pipeline),
          "vkCreateRayTracingPipelinesKHR");
    return gpu.own(pipeline, vkDestroyPipeline);
}

VkImage color_image(Gpu& gpu) {
    auto info = typed<VkImageCreateInfo>(VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO);
    info.imageType = VK_IMAGE_TYPE_2D;
    info.format = color_format;
    info.extent = {picture_size, picture_size, 1};
    info.mipLevels = 1;
    info.arrayLayers = 1;
    info.samples = VK_SAMPLE_COUNT_1_BIT;
    info.usage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT |
                 VK_IMAGE_USAGE_TRANSFER_DST_BIT | VK_IMAGE_USAGE_SAMPLED_BIT;
    VkImage image = gpu.make(vkCreateImage, vkDestroyImage, info);
    VkMemoryRequirements requirements{};
    vkGetImageMemoryRequirements(gpu.device(), image, &requirements);
    check(vkBindImageMemory(gpu.device(), image, gpu.memory(requirements), 0), "vkBindImageMemory");
    return image;
}

void transition(VkCommandBuffer commands, VkImage image, VkImageLayout from, VkImageLayout to) {
    auto barrier = typed<VkImageMemoryBarrier>(VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER);
    barrier.srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT;
    barrier.dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT;
    barrier.oldLayout = from;
    barrier.newLayout = to;
    barrier.image = image;
    barrier.subresourceRange = whole_image;
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 0,
                         nullptr, 0, nullptr, 1, &barrier);
}

}  // namespace

VkImageView texture_of(Gpu& gpu, const std::array<float, 4>& color) {
    auto view = typed<VkImageViewCreateInfo>(VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO);
    view.image = color_image(gpu);
    view.viewType = VK_IMAGE_VIEW_TYPE_2D;
    view.format = color_format;
    view.subresourceRange = whole_image;
    gpu.submit([&](VkCommandBuffer commands) {
        const VkClearColorValue value{{color[0], color[1], color[2], color[3]}};
        transition(commands, view.image, VK_IMAGE_LAYOUT_UNDEFINED, VK_IMAGE_LAYOUT_GENERAL);
        vkCmdClearColorImage(commands, view.image, VK_IMAGE_LAYOUT_GENERAL, &value, 1, &whole_image);
    });
    return gpu.make(vkCreateImageView, vkDestroyImageView, view);
}

CookedProgram load_cooked(const std::filesystem::path& program_file) {
    CookedProgram cooked{must(load_program(program_file))};
    for (const ProgramModule& entry : cooked.program.modules) {
        cooked.stages.push_back(must(load_stage(program_file.parent_path() / entry.file)));
        if (cooked.stages.back().sidecar.stable_hash != entry.stable_hash) {
            throw std::runtime_error(entry.file + " is not the module that was linked");
        }
    }
    return cooked;
}

const BufferLayout& block_of(const Program& program, std::string_view resource) {
    const Resource* found = find_resource(program, resource);
    if (found == nullptr || !found->buffer) throw std::runtime_error("no buffer " + std::string(resource));
    return *found->buffer;
}

std::size_t offset_of(const BufferLayout& block, std::string_view path, std::size_t size) {
    const auto member = find_member(block, path);
    if (!member || member->size != size) {
        throw std::runtime_error(block.name + " has no " + std::string(path) + " of size " + std::to_string(size));
    }
    return member->offset;
}

Pipeline create_pipeline(Gpu& gpu, const CookedProgram& cooked) {
    VkPipelineLayout layout = must(gpu.layouts().pipeline_layout(cooked.program.layout)).handle;
    const CookedStage& first = cooked.stages.at(0);
    if (first.sidecar.reflection.stage == Stage::compute) return {gpu.compute_pipeline(first, layout), layout};
    if (first.sidecar.reflection.stage >= Stage::raygen) return {ray_tracing_pipeline(gpu, cooked, layout), layout};
    return {graphics_pipeline(gpu, cooked, layout), layout};
}

void show_to_the_layer(Gpu& gpu, const CookedProgram& cooked) {
    graphics_pipeline(gpu, cooked, must(gpu.layouts().pipeline_layout(cooked.program.layout)).handle,
                      VK_PIPELINE_CREATE_FAIL_ON_PIPELINE_COMPILE_REQUIRED_BIT);
}

Picture render(Gpu& gpu, const std::function<void(VkCommandBuffer)>& draw) {
    auto view = typed<VkImageViewCreateInfo>(VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO);
    view.image = color_image(gpu);
    view.viewType = VK_IMAGE_VIEW_TYPE_2D;
    view.format = color_format;
    view.subresourceRange = whole_image;

    auto target = typed<VkRenderingAttachmentInfo>(VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO);
    target.imageView = gpu.make(vkCreateImageView, vkDestroyImageView, view);
    target.imageLayout = VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL;
    target.loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR;
    target.storeOp = VK_ATTACHMENT_STORE_OP_STORE;
    auto pass = typed<VkRenderingInfo>(VK_STRUCTURE_TYPE_RENDERING_INFO);
    pass.renderArea = whole_picture;
    pass.layerCount = 1;
    pass.colorAttachmentCount = 1;
    pass.pColorAttachments = &target;

    const HostBuffer pixels = gpu.buffer(Bytes(std::size_t{4} * picture_size * picture_size));
    gpu.submit([&](VkCommandBuffer commands) {
        transition(commands, view.image, VK_IMAGE_LAYOUT_UNDEFINED, target.imageLayout);
        vkCmdBeginRendering(commands, &pass);
        draw(commands);
        vkCmdEndRendering(commands);
        transition(commands, view.image, target.imageLayout, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL);
        const VkBufferImageCopy copy{
            0, 0, 0, {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1}, {}, {picture_size, picture_size, 1}};
        vkCmdCopyImageToBuffer(commands, view.image, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, pixels.handle, 1, &copy);
    });

    Picture picture{};
    auto next = pixels.bytes.begin();
    for (auto& row : picture) {
        for (Pixel& pixel : row) {
            for (int& channel : pixel) channel = std::to_integer<int>(*next++);
        }
    }
    return picture;
}

}  // namespace shaderc_cook::test
