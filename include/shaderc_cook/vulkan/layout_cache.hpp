// One Vulkan layout object for each distinct layout, however many programs ask for it. See docs/vulkan.md.
//
//     LayoutCache cache(device, load_layout_functions(device, vkGetDeviceProcAddr));
//
//     const auto layout = cache.pipeline_layout(program.layout);
//     if (!layout) return log(to_string(layout.error().diagnostic));
//     pipeline_info.layout = layout->handle;
//     allocate_info.pSetLayouts = &layout->sets[0];
//
// Nothing here links the Vulkan loader or needs its prototypes, so volk and VK_NO_PROTOTYPES work.
#pragma once

#include <cstddef>
#include <optional>
#include <shared_mutex>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include <vulkan/vulkan_core.h>

#include "shaderc_cook/layout.hpp"
#include "shaderc_cook/result.hpp"

namespace shaderc_cook::vulkan {

/// All that the cache calls. None may be null, and none may call back into the cache.
struct LayoutFunctions {
    PFN_vkCreateDescriptorSetLayout create_descriptor_set_layout = nullptr;
    PFN_vkDestroyDescriptorSetLayout destroy_descriptor_set_layout = nullptr;
    PFN_vkCreatePipelineLayout create_pipeline_layout = nullptr;
    PFN_vkDestroyPipelineLayout destroy_pipeline_layout = nullptr;
};

LayoutFunctions load_layout_functions(VkDevice device, PFN_vkGetDeviceProcAddr get_device_proc_addr);

struct LayoutError {
    /// What the driver returned, or `VK_ERROR_INITIALIZATION_FAILED` if the request was refused before it got there.
    VkResult result = VK_ERROR_INITIALIZATION_FAILED;
    Diagnostic diagnostic{};
};

/// Valid, span included, until the cache is destroyed.
struct CachedPipelineLayout {
    VkPipelineLayout handle = VK_NULL_HANDLE;
    std::span<const VkDescriptorSetLayout> sets{};  ///< `sets[n]` is set n, and never null.
};

/// Any number of threads may use one cache. It owns the handles that it returns: never destroy one yourself.
///
/// A layout's key is its canonical encoding, compared whole. The order of bindings, stages, flags and ranges does not
/// matter, and neither do the `hash` and `set` fields, so a layout edited by hand needs no rehashing.
/// A failure is not remembered: the next call tries again.
class LayoutCache {
public:
    /// `allocator` is copied, and passed to every creation and destruction.
    LayoutCache(VkDevice device, const LayoutFunctions& functions, const VkAllocationCallbacks* allocator = nullptr);
    LayoutCache(const LayoutCache&) = delete;
    LayoutCache& operator=(const LayoutCache&) = delete;

    /// Destroys everything that the cache made, so it must run before `vkDestroyDevice`.
    ~LayoutCache();

    /// Refuses a repeated binding number, and a binding whose count is 0: a runtime-sized array needs a capacity, from
    /// the manifest or `with_overrides`. Binding flags need their descriptor indexing features enabled on the device.
    /// With `update_after_bind` on any binding, sets must come from a pool made with `pool_flags`
    /// (descriptor_pool.hpp).
    Result<VkDescriptorSetLayout, LayoutError> set_layout(const SetLayout& layout);

    /// `layout.sets[n]` becomes set n, through `set_layout`. Refuses push constant ranges that Vulkan forbids.
    Result<CachedPipelineLayout, LayoutError> pipeline_layout(const PipelineLayout& layout);

    /// How many Vulkan objects the cache holds.
    [[nodiscard]] std::size_t set_layout_count() const;
    [[nodiscard]] std::size_t pipeline_layout_count() const;

private:
    struct PipelineEntry {
        VkPipelineLayout handle = VK_NULL_HANDLE;
        std::vector<VkDescriptorSetLayout> sets{};
    };

    [[nodiscard]] const VkAllocationCallbacks* callbacks() const { return allocator_ ? &*allocator_ : nullptr; }

    VkDevice device_;
    LayoutFunctions functions_;
    std::optional<VkAllocationCallbacks> allocator_;

    mutable std::shared_mutex mutex_;  ///< Guards both maps, and is held while an object is created.
    std::unordered_map<std::string, VkDescriptorSetLayout> set_layouts_;
    std::unordered_map<std::string, PipelineEntry> pipeline_layouts_;
};

}  // namespace shaderc_cook::vulkan
