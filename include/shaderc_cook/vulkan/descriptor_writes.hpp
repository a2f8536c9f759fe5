// Descriptor writes by the shaders' own names.
//
//     DescriptorWrites writes(program);
//     writes.buffer("frame", {frame_buffer, 0, VK_WHOLE_SIZE}).image("albedo", {sampler, view, layout});
//     const auto list = writes.to_sets(descriptor_sets);
//     if (!list) return log(to_string(list.error()));
//     vkUpdateDescriptorSets(device, list->size(), list->data(), 0, nullptr);
#pragma once

#include <deque>
#include <span>

#include <vulkan/vulkan_core.h>

#include "shaderc_cook/program.hpp"

namespace shaderc_cook::vulkan {

/// A name is a resource's or its block's, or such as `tex_fragment` where stages give one name to different bindings.
/// `element` counts through an array. The first mistake, such as an image
/// for a buffer, is kept and comes back from `to_sets` and `to_set`.
class DescriptorWrites {
public:
    using Writes = Result<std::vector<VkWriteDescriptorSet>>;

    /// The program must outlive this, and this must outlive the writes that it gives.
    explicit DescriptorWrites(const Program& program) : program_(&program) {}
    explicit DescriptorWrites(const Program&& would_dangle) = delete;
    DescriptorWrites(const DescriptorWrites&) = delete;
    DescriptorWrites& operator=(const DescriptorWrites&) = delete;

    /// For uniform and storage buffers, dynamic or not.
    DescriptorWrites& buffer(std::string_view name, const VkDescriptorBufferInfo& info, std::uint32_t element = 0);

    /// For images, samplers and input attachments. It needs a view and a sampler wherever the binding takes one.
    DescriptorWrites& image(std::string_view name, const VkDescriptorImageInfo& info, std::uint32_t element = 0);

    DescriptorWrites& texel_buffer(std::string_view name, VkBufferView view, std::uint32_t element = 0);
    DescriptorWrites& acceleration_structure(std::string_view name, VkAccelerationStructureKHR structure,
                                             std::uint32_t element = 0);

    /// All the writes, where `sets[n]` is set n.
    [[nodiscard]] Writes to_sets(std::span<const VkDescriptorSet> sets) const&;
    void to_sets(std::span<const VkDescriptorSet> sets) const&& = delete;

    /// Those of one set. For `vkCmdPushDescriptorSetKHR`, leave out the handle.
    [[nodiscard]] Writes to_set(std::uint32_t number, VkDescriptorSet handle = VK_NULL_HANDLE) const&;
    void to_set(std::uint32_t number, VkDescriptorSet handle = VK_NULL_HANDLE) const&& = delete;

private:
    enum class Kind : std::uint8_t { buffer, image, texel_buffer, acceleration_structure };

    struct Entry {
        std::string_view name{};
        std::uint32_t set = 0;
        const Binding* binding = nullptr;
        VkWriteDescriptorSet write{};  ///< It points to one of the rest.
        VkDescriptorBufferInfo buffer{};
        VkDescriptorImageInfo image{};
        VkBufferView view = VK_NULL_HANDLE;
        VkAccelerationStructureKHR structure = VK_NULL_HANDLE;
        VkWriteDescriptorSetAccelerationStructureKHR structures{};
    };

    /// Null after a mistake.
    Entry* add(std::string_view name, Kind kind, std::uint32_t element);

    const Program* program_;
    std::deque<Entry> entries_;
    std::optional<Diagnostic> mistake_;
};

}  // namespace shaderc_cook::vulkan
