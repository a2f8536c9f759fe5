#include "vulkan/gpu.hpp"

#include <algorithm>

#include "shaderc_cook/link.hpp"
#include "shaderc_cook/vulkan/descriptor_pool.hpp"
#include "shaderc_cook/vulkan/enums.hpp"

namespace shaderc_cook::test {

void check(VkResult result, const char* what) {
    if (result != VK_SUCCESS) throw std::runtime_error(what + (" failed with VkResult " + std::to_string(result)));
}

VkDeviceMemory Gpu::memory(const VkMemoryRequirements& requirements) {
    constexpr VkMemoryPropertyFlags wanted = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
    auto flags = typed<VkMemoryAllocateFlagsInfo>(VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO);
    flags.flags = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT;
    for (std::uint32_t type = 0; type < memory_.memoryTypeCount; ++type) {
        if ((requirements.memoryTypeBits >> type & 1) == 0) continue;
        if ((memory_.memoryTypes[type].propertyFlags & wanted) != wanted) continue;
        return make(vkAllocateMemory, vkFreeMemory,
                    VkMemoryAllocateInfo{VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, &flags, requirements.size, type});
    }
    throw std::runtime_error("no host-visible memory");
}

HostBuffer Gpu::buffer(std::span<const std::byte> contents, VkBufferUsageFlags further_usage) {
    auto info = typed<VkBufferCreateInfo>(VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO);
    // Vulkan has no empty buffers, and a block's size leaves out its tail padding.
    info.size = (contents.size() / 16 + 1) * 16;
    info.usage = VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT | VK_BUFFER_USAGE_STORAGE_BUFFER_BIT |
                 VK_BUFFER_USAGE_VERTEX_BUFFER_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT |
                 VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT | further_usage;
    VkBuffer handle = make(vkCreateBuffer, vkDestroyBuffer, info);
    VkMemoryRequirements requirements{};
    vkGetBufferMemoryRequirements(device_, handle, &requirements);
    VkDeviceMemory backing = memory(requirements);
    check(vkBindBufferMemory(device_, handle, backing, 0), "vkBindBufferMemory");
    void* mapped = nullptr;
    check(vkMapMemory(device_, backing, 0, VK_WHOLE_SIZE, 0, &mapped), "vkMapMemory");
    const std::span bytes(static_cast<std::byte*>(mapped), info.size);
    std::fill(std::copy(contents.begin(), contents.end(), bytes.begin()), bytes.end(), std::byte{});
    return {handle, bytes.first(contents.size())};
}

VkDeviceAddress Gpu::address_of(const HostBuffer& buffer) const {
    const VkBufferDeviceAddressInfo info{VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO, nullptr, buffer.handle};
    return vkGetBufferDeviceAddress(device_, &info);
}

VkDescriptorSet Gpu::descriptor_set(const SetLayout& layout,
                                    const std::map<std::uint32_t, VkDescriptorBufferInfo>& buffers) {
    const auto sizes = must(vulkan::pool_sizes({&layout, 1}));
    auto pool = typed<VkDescriptorPoolCreateInfo>(VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO);
    pool.flags = vulkan::pool_flags({&layout, 1});
    pool.maxSets = 1;
    pool.poolSizeCount = static_cast<std::uint32_t>(sizes.size());
    pool.pPoolSizes = sizes.data();

    VkDescriptorSetLayout set_layout = must(layouts_->set_layout(layout));
    const VkDescriptorSetAllocateInfo info{VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, nullptr,
                                           make(vkCreateDescriptorPool, vkDestroyDescriptorPool, pool), 1, &set_layout};
    VkDescriptorSet set = VK_NULL_HANDLE;
    check(vkAllocateDescriptorSets(device_, &info, &set), "vkAllocateDescriptorSets");

    for (const auto& entry : buffers) {
        const auto binding =
            std::ranges::find_if(layout.bindings, [&](const Binding& known) { return known.binding == entry.first; });
        if (binding == layout.bindings.end()) throw std::runtime_error("no binding " + std::to_string(entry.first));
        auto write = typed<VkWriteDescriptorSet>(VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET);
        write.dstSet = set;
        write.dstBinding = binding->binding;
        write.descriptorCount = 1;
        write.descriptorType = vulkan::to_vk(binding->type);
        write.pBufferInfo = &entry.second;
        vkUpdateDescriptorSets(device_, 1, &write, 0, nullptr);
    }
    return set;
}

VkPipelineShaderStageCreateInfo Gpu::stage_info(const CookedStage& stage) {
    auto code = typed<VkShaderModuleCreateInfo>(VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO);
    code.codeSize = std::span(stage.code).size_bytes();
    code.pCode = stage.code.data();
    auto info = typed<VkPipelineShaderStageCreateInfo>(VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO);
    info.stage = vulkan::to_vk(stage.sidecar.reflection.stage);
    info.module = make(vkCreateShaderModule, vkDestroyShaderModule, code);
    info.pName = stage.sidecar.reflection.entry_point.c_str();
    return info;
}

VkPipeline Gpu::compute_pipeline(const CookedStage& stage, VkPipelineLayout layout) {
    auto info = typed<VkComputePipelineCreateInfo>(VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO);
    info.stage = stage_info(stage);
    info.layout = layout;
    VkPipeline pipeline = VK_NULL_HANDLE;
    check(vkCreateComputePipelines(device_, VK_NULL_HANDLE, 1, &info, nullptr, &pipeline), "vkCreateComputePipelines");
    return own(pipeline, vkDestroyPipeline);
}

void Gpu::submit(const std::function<void(VkCommandBuffer)>& record) {
    auto allocation = typed<VkCommandBufferAllocateInfo>(VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO);
    allocation.commandPool = make(vkCreateCommandPool, vkDestroyCommandPool,
                                  typed<VkCommandPoolCreateInfo>(VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO));
    allocation.commandBufferCount = 1;
    VkCommandBuffer commands = VK_NULL_HANDLE;
    check(vkAllocateCommandBuffers(device_, &allocation, &commands), "vkAllocateCommandBuffers");

    const auto begin = typed<VkCommandBufferBeginInfo>(VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO);
    check(vkBeginCommandBuffer(commands, &begin), "vkBeginCommandBuffer");
    record(commands);
    const VkMemoryBarrier to_host{VK_STRUCTURE_TYPE_MEMORY_BARRIER, nullptr, VK_ACCESS_MEMORY_WRITE_BIT,
                                  VK_ACCESS_HOST_READ_BIT};
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &to_host, 0,
                         nullptr, 0, nullptr);
    check(vkEndCommandBuffer(commands), "vkEndCommandBuffer");

    auto batch = typed<VkSubmitInfo>(VK_STRUCTURE_TYPE_SUBMIT_INFO);
    batch.commandBufferCount = 1;
    batch.pCommandBuffers = &commands;
    check(vkQueueSubmit(queue_, 1, &batch, VK_NULL_HANDLE), "vkQueueSubmit");
    check(vkQueueWaitIdle(queue_), "vkQueueWaitIdle");
}

Buffers Gpu::run_compute(const CookedStage& stage, Buffers buffers, std::array<std::uint32_t, 3> groups,
                         std::span<const std::byte> push_constants) {
    const std::size_t mark = cleanup_.size();
    const LinkInput input{&stage.sidecar.reflection};
    const PipelineLayout layout = must(link({&input, 1})).layout;
    if (layout.sets.size() > 1) throw std::runtime_error("run_compute binds only set 0");
    VkPipelineLayout handle = must(layouts_->pipeline_layout(layout)).handle;
    VkPipeline pipeline = compute_pipeline(stage, handle);

    std::map<std::uint32_t, HostBuffer> on_device;
    std::map<std::uint32_t, VkDescriptorBufferInfo> descriptors;
    for (const auto& [binding, bytes] : buffers) {
        on_device[binding] = buffer(bytes);
        descriptors[binding] = on_device[binding].whole();
    }
    VkDescriptorSet set = buffers.empty() ? VK_NULL_HANDLE : descriptor_set(layout.sets.at(0), descriptors);

    submit([&](VkCommandBuffer commands) {
        vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
        if (set != VK_NULL_HANDLE) {
            vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, handle, 0, 1, &set, 0, nullptr);
        }
        for (const PushConstantRange& range : layout.push_constant_ranges) {
            Bytes block(push_constants.begin(), push_constants.end());
            block.resize(range.offset + range.size);
            vkCmdPushConstants(commands, handle, vulkan::to_vk(range.stages), range.offset, range.size,
                               &block[range.offset]);
        }
        vkCmdDispatch(commands, groups[0], groups[1], groups[2]);
    });

    for (const auto& [binding, result] : on_device) buffers[binding].assign(result.bytes.begin(), result.bytes.end());
    cleanup_.unwind_to(mark);
    return buffers;
}

}  // namespace shaderc_cook::test
