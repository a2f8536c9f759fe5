// Plain Vulkan, as short as it can be made. Nothing here concerns shaderc-cook. Failures throw.
#pragma once

#include <cstdint>
#include <cstring>
#include <functional>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

#include <vulkan/vulkan.h>

namespace example {

void check(VkResult result, const char* what);

struct Buffer {
    VkBuffer handle = VK_NULL_HANDLE;
    std::span<std::byte> bytes{};  ///< Mapped.
};

struct Image {
    VkImage handle = VK_NULL_HANDLE;
    VkImageView view = VK_NULL_HANDLE;
    VkImageAspectFlags aspect = 0;
};

/// The first device with Vulkan 1.3. It owns all that is made through it. Images stay in the general layout.
class Gpu {
public:
    Gpu();
    Gpu(const Gpu&) = delete;
    Gpu& operator=(const Gpu&) = delete;
    ~Gpu();

    [[nodiscard]] VkDevice device() const { return device_; }

    Buffer buffer(std::size_t size);

    template <class T>
    Buffer buffer_of(std::span<const T> values) {
        const Buffer made = buffer(values.size_bytes());
        std::memcpy(made.bytes.data(), values.data(), values.size_bytes());
        return made;
    }

    template <class T>
    VkDescriptorBufferInfo uniforms(const T& value) {
        return {buffer_of(std::span(&value, 1)).handle, 0, sizeof value};
    }

    Image image(VkFormat format, VkExtent2D size, VkImageUsageFlags usage, VkSampleCountFlagBits samples);

    /// For a depth image, as `sampler2DArrayShadow` takes it.
    VkDescriptorImageInfo shadow_map(const Image& depth);

    /// One texel, with a sampler.
    VkDescriptorImageInfo texture(VkClearColorValue color);

    /// Records commands, runs them, and waits.
    void submit(const std::function<void(VkCommandBuffer)>& record);

    template <class Info, class Handle, class Destroy>
    Handle make(VkResult (*create)(VkDevice, const Info*, const VkAllocationCallbacks*, Handle*), Destroy destroy,
                const Info& info) {
        Handle handle = VK_NULL_HANDLE;
        check(create(device_, &info, nullptr, &handle), "making an object");
        undo_.emplace_back([this, destroy, handle] { destroy(device_, handle, nullptr); });
        return handle;
    }

private:
    void choose_device();
    VkDeviceMemory memory(const VkMemoryRequirements& needs, VkMemoryPropertyFlags properties);

    VkInstance instance_ = VK_NULL_HANDLE;
    VkPhysicalDevice physical_ = VK_NULL_HANDLE;
    std::uint32_t family_ = 0;
    VkDevice device_ = VK_NULL_HANDLE;
    VkQueue queue_ = VK_NULL_HANDLE;
    VkCommandPool commands_ = VK_NULL_HANDLE;
    std::vector<std::function<void()>> undo_;
};

/// Makes all earlier writes visible to all later commands, and to the host.
void barrier(VkCommandBuffer commands);

}  // namespace example
