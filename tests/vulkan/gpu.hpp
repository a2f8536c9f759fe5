// A lavapipe device under the validation layer, for tests that run cooked shaders.
//
//     Gpu gpu;
//     const Buffers after = gpu.run_compute(sandbox.cook_stage("a.comp", source), {{0, input}, {1, Bytes(64)}});
//
// Any validation warning or error fails the running test. Every other failure throws.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <vector>

#include <vulkan/vulkan_core.h>

#include "shaderc_cook/sidecar.hpp"
#include "shaderc_cook/vulkan/layout_cache.hpp"

namespace shaderc_cook::test {

using Bytes = std::vector<std::byte>;
using Buffers = std::map<std::uint32_t, Bytes>;  ///< By binding.

void check(VkResult result, const char* what);

/// The value, or an exception with the error's text.
template <class T, class Error>
T must(Result<T, Error> result) {
    if (result) return std::move(*result);
    if constexpr (std::is_same_v<Error, Diagnostic>) {
        throw std::runtime_error(to_string(result.error()));
    } else if constexpr (Vector<Error>) {
        throw std::runtime_error(to_string(result.error().at(0)));
    } else {
        throw std::runtime_error(to_string(result.error().diagnostic));
    }
}

/// A Vulkan structure with its `sType` set and all else zero.
template <class Info>
Info typed(VkStructureType type) {
    Info info{};
    info.sType = type;
    return info;
}

/// Mapped and coherent. Up to 16 zero bytes follow `bytes`, and count towards the `length()` of a runtime array.
struct HostBuffer {
    VkBuffer handle = VK_NULL_HANDLE;
    std::span<std::byte> bytes{};

    [[nodiscard]] VkDescriptorBufferInfo whole() const { return {handle, 0, VK_WHOLE_SIZE}; }
};

/// Owns every object made through it.
class Gpu {
public:
    /// Enables every Vulkan 1.0 to 1.3 feature that the driver has, and mesh shaders and ray tracing if it has those.
    /// Throws if the driver or the layer is missing.
    Gpu();

    /// Runs a compute stage over `buffers`, which are the uniform and storage buffers of set 0, and returns their
    /// contents afterwards. It frees what it allocated, so one Gpu can run any number of stages.
    Buffers run_compute(const CookedStage& stage, Buffers buffers, std::array<std::uint32_t, 3> groups = {1, 1, 1},
                        std::span<const std::byte> push_constants = {});

    /// The errors that the layer raises during `attempt`, which then fail no test and keep the call from the driver.
    /// Frees what the attempt made.
    std::string objections_to(const std::function<void()>& attempt);

    [[nodiscard]] static std::uint32_t layer_version();
    [[nodiscard]] VkPhysicalDevice physical_device() const { return physical_; }
    [[nodiscard]] VkDevice device() const { return device_; }
    [[nodiscard]] const VkPhysicalDeviceLimits& limits() const { return limits_; }
    [[nodiscard]] vulkan::LayoutCache& layouts() { return *layouts_; }

    /// Whether a module may declare this SPIR-V capability here. It also knows "mutable descriptors".
    [[nodiscard]] bool supports(const std::string& capability) const { return capabilities_.contains(capability); }

    HostBuffer buffer(std::span<const std::byte> contents, VkBufferUsageFlags further_usage = 0);
    [[nodiscard]] VkDeviceAddress address_of(const HostBuffer& buffer) const;
    VkDeviceMemory memory(const VkMemoryRequirements& requirements);

    /// Allocates a set from a pool that `pool_sizes` sized, and writes these buffers to it by binding.
    VkDescriptorSet descriptor_set(const SetLayout& layout,
                                   const std::map<std::uint32_t, VkDescriptorBufferInfo>& buffers);

    /// The result points into `stage`.
    VkPipelineShaderStageCreateInfo stage_info(const CookedStage& stage);
    VkPipeline compute_pipeline(const CookedStage& stage, VkPipelineLayout layout);

    /// Records commands, runs them, and waits until the host can read what they wrote.
    void submit(const std::function<void(VkCommandBuffer)>& record);

    /// A function of an extension.
    template <class Function>
    Function load(const char* name) const {
        return reinterpret_cast<Function>(vkGetDeviceProcAddr(device_, name));
    }

    /// For example `make(vkCreateFence, vkDestroyFence, info)`.
    template <class Info, class Handle, class Destroy>
    Handle make(VkResult (*create)(VkDevice, const Info*, const VkAllocationCallbacks*, Handle*), Destroy destroy,
                const Info& info) {
        Handle handle = VK_NULL_HANDLE;
        check(create(device_, &info, nullptr, &handle), "creating an object");
        return own(handle, destroy);
    }

    template <class Handle, class Destroy>
    Handle own(Handle handle, Destroy destroy) {
        cleanup_.add([device = device_, handle, destroy] { destroy(device, handle, nullptr); });
        return handle;
    }

private:
    /// Undoes steps in reverse, even when Gpu's constructor throws.
    class Cleanup {
    public:
        Cleanup() = default;
        Cleanup(const Cleanup&) = delete;
        Cleanup& operator=(const Cleanup&) = delete;
        ~Cleanup() { unwind_to(0); }

        void add(std::function<void()> step) { steps_.push_back(std::move(step)); }
        [[nodiscard]] std::size_t size() const { return steps_.size(); }
        void unwind_to(std::size_t size) {
            for (; steps_.size() > size; steps_.pop_back()) steps_.back()();
        }

    private:
        std::vector<std::function<void()>> steps_;
    };

    VkInstance create_instance();
    void create_device(VkPhysicalDevice physical);

    std::optional<std::string> objections_;  ///< Present while they are being collected.
    Cleanup cleanup_;
    VkPhysicalDevice physical_ = VK_NULL_HANDLE;
    VkDevice device_ = VK_NULL_HANDLE;
    VkQueue queue_ = VK_NULL_HANDLE;
    VkPhysicalDeviceLimits limits_{};
    VkPhysicalDeviceMemoryProperties memory_{};
    std::set<std::string> capabilities_;
    std::optional<vulkan::LayoutCache> layouts_;  ///< After `cleanup_`, so that it goes before the device.
};

}  // namespace shaderc_cook::test
