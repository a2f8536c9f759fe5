// A program's modules and stage structures, ready for any kind of pipeline.
//
//     const shaders::programs::lit::SpecConstants constants{.PCF_RADIUS = 2};
//     const VkSpecializationInfo specialization = shaderc_cook::vulkan::specialization_info(constants);
//     const auto stages = ShaderStages::create(device, load_module_functions(device, vkGetDeviceProcAddr), lit,
//     &specialization); if (!stages) return log(to_string(stages.error().diagnostic)); pipeline_info.stageCount =
//     stages->infos().size(); pipeline_info.pStages = stages->infos().data();
#pragma once

#include "shaderc_cook/pack.hpp"
#include "shaderc_cook/vulkan/layout_cache.hpp"

namespace shaderc_cook::vulkan {

/// For a generated header's `SpecConstants`. The result points into `constants`.
template <class SpecConstants>
VkSpecializationInfo specialization_info(const SpecConstants& constants) {
    static constexpr auto entries = [] {
        std::array<VkSpecializationMapEntry, SpecConstants::map_entries.size()> converted{};
        for (std::size_t i = 0; i < converted.size(); ++i) {
            const auto& entry = SpecConstants::map_entries[i];
            converted[i] = {entry.id, entry.offset, entry.size};
        }
        return converted;
    }();
    return {static_cast<std::uint32_t>(entries.size()), entries.data(), sizeof constants, &constants};
}

template <class SpecConstants>
void specialization_info(const SpecConstants&& would_dangle) = delete;

struct ModuleFunctions {
    PFN_vkCreateShaderModule create_shader_module = nullptr;
    PFN_vkDestroyShaderModule destroy_shader_module = nullptr;
};

ModuleFunctions load_module_functions(VkDevice device, PFN_vkGetDeviceProcAddr get_device_proc_addr);

/// Owns the modules. Once the pipeline is made, it may go. Copies share them.
class ShaderStages {
public:
    /// Every stage gets `specialization`, which must outlive the making of the pipeline. `stored` need not.
    static Result<ShaderStages, LayoutError> create(VkDevice device, const ModuleFunctions& functions,
                                                    const StoredProgram& stored,
                                                    const VkSpecializationInfo* specialization = nullptr,
                                                    const VkAllocationCallbacks* allocator = nullptr);

    /// In the order of `program.modules`, which `shader_groups` counts on.
    [[nodiscard]] std::span<const VkPipelineShaderStageCreateInfo> infos() const;

private:
    struct Modules;
    explicit ShaderStages(std::shared_ptr<const Modules> modules) : modules_(std::move(modules)) {}

    std::shared_ptr<const Modules> modules_;
};

}  // namespace shaderc_cook::vulkan
