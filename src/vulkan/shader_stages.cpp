#include "shaderc_cook/vulkan/shader_stages.hpp"

#include <deque>

#include "shaderc_cook/vulkan/enums.hpp"
#include "vulkan/driver_calls.hpp"

namespace shaderc_cook::vulkan {

ModuleFunctions load_module_functions(VkDevice device, PFN_vkGetDeviceProcAddr get_device_proc_addr) {
    ModuleFunctions functions;
    if (get_device_proc_addr == nullptr) return functions;
    load(functions.create_shader_module, device, get_device_proc_addr, "vkCreateShaderModule");
    load(functions.destroy_shader_module, device, get_device_proc_addr, "vkDestroyShaderModule");
    return functions;
}

struct ShaderStages::Modules {
    VkDevice device = VK_NULL_HANDLE;
    PFN_vkDestroyShaderModule destroy = nullptr;
    std::optional<VkAllocationCallbacks> allocator{};
    std::deque<std::string> entry_points{};
    std::vector<VkPipelineShaderStageCreateInfo> infos{};

    Modules() = default;
    Modules(const Modules&) = delete;
    Modules& operator=(const Modules&) = delete;

    ~Modules() {
        for (const VkPipelineShaderStageCreateInfo& info : infos)
            destroy(device, info.module, allocator ? &*allocator : nullptr);
    }
};

Result<ShaderStages, LayoutError> ShaderStages::create(VkDevice device, const ModuleFunctions& functions,
                                                       const StoredProgram& stored,
                                                       const VkSpecializationInfo* specialization,
                                                       const VkAllocationCallbacks* allocator) {
    if (functions.create_shader_module == nullptr || functions.destroy_shader_module == nullptr)
        return LayoutError{.diagnostic = {.message = "ShaderStages was given a null Vulkan function"}};
    if (stored.stages.size() != stored.program.modules.size())
        return LayoutError{.diagnostic = {stored.file, 0, "the program needs one stage for each of its modules"}};
    auto modules = std::make_shared<Modules>();
    modules->device = device;
    modules->destroy = functions.destroy_shader_module;
    if (allocator != nullptr) modules->allocator = *allocator;
    modules->infos.reserve(stored.stages.size());
    for (const ProgramModule& linked : stored.program.modules) {
        const std::span<const std::uint32_t> code = stored.stages[modules->infos.size()].code;
        const char* entry_point = modules->entry_points.emplace_back(linked.entry_point).c_str();
        const VkShaderModuleCreateInfo info{VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, nullptr, 0, code.size_bytes(),
                                            code.data()};
        VkShaderModule module = VK_NULL_HANDLE;
        if (const VkResult result = functions.create_shader_module(device, &info, allocator, &module);
            result != VK_SUCCESS)
            return driver_error("vkCreateShaderModule", result);
        modules->infos.push_back({VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO, nullptr, 0, to_vk(linked.stage),
                                  module, entry_point, specialization});
    }
    return ShaderStages(std::move(modules));
}

std::span<const VkPipelineShaderStageCreateInfo> ShaderStages::infos() const { return modules_->infos; }

}  // namespace shaderc_cook::vulkan
