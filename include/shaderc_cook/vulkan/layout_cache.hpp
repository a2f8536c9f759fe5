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

/// Any number of threads may use one cache. It owns the handles that it makes: never destroy one yourself.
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

    /// Gives the sampler that `Binding::immutable_samplers` knows by this name. It stays yours, and must outlive all
    /// use of the layouts. A name cannot be given to a second handle.
    Result<void> add_sampler(const std::string& name, VkSampler sampler);

    /// The same for a layout that `SetLayout::external` names. With a `description` of how you made it, each layout
    /// that asks for it is checked against that.
    Result<void> add_set_layout(const std::string& name, VkDescriptorSetLayout handle,
                                std::optional<SetLayout> description = {});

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

    struct ExternalLayout {
        VkDescriptorSetLayout handle = VK_NULL_HANDLE;
        std::optional<SetLayout> description{};
    };

    Result<VkDescriptorSetLayout, LayoutError> external_layout(const SetLayout& layout) const;
    Result<std::vector<VkSampler>> samplers_of(const Binding& binding, std::uint32_t set) const;

    [[nodiscard]] const VkAllocationCallbacks* callbacks() const { return allocator_ ? &*allocator_ : nullptr; }

    VkDevice device_;
    LayoutFunctions functions_;
    std::optional<VkAllocationCallbacks> allocator_;

    mutable std::shared_mutex mutex_;  ///< Guards the maps, and is held while an object is created.
    std::unordered_map<std::string, VkDescriptorSetLayout> set_layouts_;
    std::unordered_map<std::string, PipelineEntry> pipeline_layouts_;
    std::unordered_map<std::string, VkSampler> samplers_;
    std::unordered_map<std::string, ExternalLayout> external_layouts_;
};

}  // namespace shaderc_cook::vulkan
