#include "gpu.hpp"

namespace example {

void check(VkResult result, const char* what) {
    if (result != VK_SUCCESS) throw std::runtime_error(what + (" failed with VkResult " + std::to_string(result)));
}

void barrier(VkCommandBuffer commands) {
    const VkMemoryBarrier all{VK_STRUCTURE_TYPE_MEMORY_BARRIER, nullptr, VK_ACCESS_MEMORY_WRITE_BIT,
                              VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT};
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                         VK_PIPELINE_STAGE_ALL_COMMANDS_BIT | VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &all, 0, nullptr, 0,
                         nullptr);
}

Gpu::Gpu() {
    const VkApplicationInfo application{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO, .apiVersion = VK_API_VERSION_1_3};
    const VkInstanceCreateInfo instance{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                        .pApplicationInfo = &application};
    check(vkCreateInstance(&instance, nullptr, &instance_), "starting Vulkan");
    choose_device();

    const float priority = 1;
    const VkDeviceQueueCreateInfo queue{VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, nullptr, 0, family_, 1, &priority};
    const VkPhysicalDeviceVulkan13Features features{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES,
                                                    .dynamicRendering = VK_TRUE};
    const VkDeviceCreateInfo device{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                    .pNext = &features,
                                    .queueCreateInfoCount = 1,
                                    .pQueueCreateInfos = &queue};
    check(vkCreateDevice(physical_, &device, nullptr, &device_), "vkCreateDevice");
    vkGetDeviceQueue(device_, family_, 0, &queue_);
    commands_ = make(vkCreateCommandPool, vkDestroyCommandPool,
                     VkCommandPoolCreateInfo{VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, nullptr, 0, family_});
}

Gpu::~Gpu() {
    for (; !undo_.empty(); undo_.pop_back()) undo_.back()();
    vkDestroyDevice(device_, nullptr);
    vkDestroyInstance(instance_, nullptr);
}

void Gpu::choose_device() {
    std::uint32_t count = 0;
    vkEnumeratePhysicalDevices(instance_, &count, nullptr);
    std::vector<VkPhysicalDevice> devices(count);
    vkEnumeratePhysicalDevices(instance_, &count, devices.data());
    for (VkPhysicalDevice device : devices) {
        VkPhysicalDeviceProperties properties{};
        vkGetPhysicalDeviceProperties(device, &properties);
        vkGetPhysicalDeviceQueueFamilyProperties(device, &count, nullptr);
        std::vector<VkQueueFamilyProperties> families(count);
        vkGetPhysicalDeviceQueueFamilyProperties(device, &count, families.data());
        physical_ = device;
        for (family_ = 0; family_ < count; ++family_) {
            if (properties.apiVersion >= VK_API_VERSION_1_3 &&
                (families[family_].queueFlags & VK_QUEUE_GRAPHICS_BIT) != 0)
                return;
        }
    }
    throw std::runtime_error("no device has Vulkan 1.3; on Debian, mesa-vulkan-drivers has one that needs no GPU");
}

VkDeviceMemory Gpu::memory(const VkMemoryRequirements& needs, VkMemoryPropertyFlags properties) {
    VkPhysicalDeviceMemoryProperties offered{};
    vkGetPhysicalDeviceMemoryProperties(physical_, &offered);
    for (std::uint32_t type = 0; type < offered.memoryTypeCount; ++type) {
        if ((needs.memoryTypeBits >> type & 1) == 0 ||
            (offered.memoryTypes[type].propertyFlags & properties) != properties)
            continue;
        return make(vkAllocateMemory, vkFreeMemory,
                    VkMemoryAllocateInfo{VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, nullptr, needs.size, type});
    }
    throw std::runtime_error("the device has no suitable memory");
}

Buffer Gpu::buffer(std::size_t size) {
    const VkBufferUsageFlags usage =
        VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT | VK_BUFFER_USAGE_VERTEX_BUFFER_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT;
    VkBuffer handle =
        make(vkCreateBuffer, vkDestroyBuffer,
             VkBufferCreateInfo{.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = size, .usage = usage});
    VkMemoryRequirements needs{};
    vkGetBufferMemoryRequirements(device_, handle, &needs);
    VkDeviceMemory backing = memory(needs, VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT);
    check(vkBindBufferMemory(device_, handle, backing, 0), "vkBindBufferMemory");
    void* mapped = nullptr;
    check(vkMapMemory(device_, backing, 0, VK_WHOLE_SIZE, 0, &mapped), "vkMapMemory");
    return {handle, {static_cast<std::byte*>(mapped), size}};
}

Image Gpu::image(VkFormat format, VkExtent2D size, VkImageUsageFlags usage, VkSampleCountFlagBits samples) {
    Image made{.aspect = format == VK_FORMAT_D32_SFLOAT ? VK_IMAGE_ASPECT_DEPTH_BIT : VK_IMAGE_ASPECT_COLOR_BIT};
    made.handle = make(vkCreateImage, vkDestroyImage,
                       VkImageCreateInfo{.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                                         .imageType = VK_IMAGE_TYPE_2D,
                                         .format = format,
                                         .extent = {size.width, size.height, 1},
                                         .mipLevels = 1,
                                         .arrayLayers = 1,
                                         .samples = samples,
                                         .usage = usage});
    VkMemoryRequirements needs{};
    vkGetImageMemoryRequirements(device_, made.handle, &needs);
    check(vkBindImageMemory(device_, made.handle, memory(needs, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT), 0),
          "vkBindImageMemory");
    const VkImageSubresourceRange whole{made.aspect, 0, 1, 0, 1};
    made.view =
        make(vkCreateImageView, vkDestroyImageView,
             VkImageViewCreateInfo{.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                   .image = made.handle,
                                   .viewType = made.aspect == VK_IMAGE_ASPECT_DEPTH_BIT ? VK_IMAGE_VIEW_TYPE_2D_ARRAY
                                                                                        : VK_IMAGE_VIEW_TYPE_2D,
                                   .format = format,
                                   .subresourceRange = whole});
    submit([&](VkCommandBuffer commands) {
        const VkImageMemoryBarrier to_general{.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                              .newLayout = VK_IMAGE_LAYOUT_GENERAL,
                                              .image = made.handle,
                                              .subresourceRange = whole};
        vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 0,
                             nullptr, 0, nullptr, 1, &to_general);
    });
    return made;
}

VkDescriptorImageInfo Gpu::shadow_map(const Image& depth) {
    const VkSamplerCreateInfo comparing{.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
                                        .addressModeU = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE,
                                        .addressModeV = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE,
                                        .compareEnable = VK_TRUE,
                                        .compareOp = VK_COMPARE_OP_LESS};
    return {make(vkCreateSampler, vkDestroySampler, comparing), depth.view, VK_IMAGE_LAYOUT_GENERAL};
}

VkDescriptorImageInfo Gpu::texture(VkClearColorValue color) {
    const Image texel = image(VK_FORMAT_R16G16B16A16_SFLOAT, {1, 1},
                              VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT, VK_SAMPLE_COUNT_1_BIT);
    const VkImageSubresourceRange whole{texel.aspect, 0, 1, 0, 1};
    submit([&](VkCommandBuffer commands) {
        vkCmdClearColorImage(commands, texel.handle, VK_IMAGE_LAYOUT_GENERAL, &color, 1, &whole);
    });
    return {make(vkCreateSampler, vkDestroySampler, VkSamplerCreateInfo{VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO}),
            texel.view, VK_IMAGE_LAYOUT_GENERAL};
}

void Gpu::submit(const std::function<void(VkCommandBuffer)>& record) {
    const VkCommandBufferAllocateInfo one{
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, .commandPool = commands_, .commandBufferCount = 1};
    VkCommandBuffer commands = VK_NULL_HANDLE;
    check(vkAllocateCommandBuffers(device_, &one, &commands), "vkAllocateCommandBuffers");
    const VkCommandBufferBeginInfo begin{VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    check(vkBeginCommandBuffer(commands, &begin), "vkBeginCommandBuffer");
    record(commands);
    barrier(commands);
    check(vkEndCommandBuffer(commands), "vkEndCommandBuffer");
    const VkSubmitInfo batch{
        .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &commands};
    check(vkQueueSubmit(queue_, 1, &batch, VK_NULL_HANDLE), "vkQueueSubmit");
    check(vkQueueWaitIdle(queue_), "vkQueueWaitIdle");
    vkFreeCommandBuffers(device_, commands_, 1, &commands);
}

}  // namespace example
