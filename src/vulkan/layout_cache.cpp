#include "shaderc_cook/vulkan/layout_cache.hpp"

#include <mutex>

#include "runtime/bindings.hpp"
#include "runtime/diagnostics.hpp"
#include "runtime/layout_rules.hpp"
#include "shaderc_cook/stable_hash.hpp"
#include "shaderc_cook/vulkan/enums.hpp"
#include "vulkan/driver_calls.hpp"
#include "vulkan/layout_checks.hpp"
#include "vulkan/set_layout_info.hpp"

namespace shaderc_cook::vulkan {
namespace {

Result<void> check_functions(const LayoutFunctions& functions) {
    if (functions.create_descriptor_set_layout != nullptr && functions.destroy_descriptor_set_layout != nullptr &&
        functions.create_pipeline_layout != nullptr && functions.destroy_pipeline_layout != nullptr) {
        return {};
    }
    return Diagnostic{.message = "the layout cache was given a null Vulkan function"};
}

/// `encoded(layout)` would order the sets by their `set` fields. Vulkan goes by position, so the key does too.
std::string key_of(const PipelineLayout& layout) {
    std::string key = encoded(layout.sets);
    encode(key, PipelineLayout{.push_constant_ranges = layout.push_constant_ranges});
    return key;
}

/// An entry never moves or changes once it is visible, so the pointer outlives the lock.
template <class Entry>
const Entry* find_entry(std::shared_mutex& mutex, const std::unordered_map<std::string, Entry>& entries,
                        const std::string& key) {
    const std::shared_lock lock(mutex);
    const auto found = entries.find(key);
    return found == entries.end() ? nullptr : &found->second;
}

/// Calls `create(entry)` unless another thread got there first. The entry is allocated before the Vulkan object, so
/// that running out of memory cannot leak one.
template <class Entry, class Create>
Result<const Entry*, VkResult> add_entry(std::shared_mutex& mutex, std::unordered_map<std::string, Entry>& entries,
                                         std::string key, std::type_identity_t<Entry>&& blank, Create create) {
    const std::unique_lock lock(mutex);
    const auto [slot, is_new] = entries.try_emplace(std::move(key), std::move(blank));
    if (const VkResult result = is_new ? create(slot->second) : VK_SUCCESS; result != VK_SUCCESS) {
        entries.erase(slot);
        return result;
    }
    return &slot->second;
}

}  // namespace

LayoutFunctions load_layout_functions(VkDevice device, PFN_vkGetDeviceProcAddr get_device_proc_addr) {
    LayoutFunctions functions;
    if (get_device_proc_addr == nullptr) return functions;
    load(functions.create_descriptor_set_layout, device, get_device_proc_addr, "vkCreateDescriptorSetLayout");
    load(functions.destroy_descriptor_set_layout, device, get_device_proc_addr, "vkDestroyDescriptorSetLayout");
    load(functions.create_pipeline_layout, device, get_device_proc_addr, "vkCreatePipelineLayout");
    load(functions.destroy_pipeline_layout, device, get_device_proc_addr, "vkDestroyPipelineLayout");
    return functions;
}

LayoutCache::LayoutCache(VkDevice device, const LayoutFunctions& functions, const VkAllocationCallbacks* allocator)
    : device_(device), functions_(functions) {
    if (allocator != nullptr) allocator_ = *allocator;
}

LayoutCache::~LayoutCache() {
    for (const auto& [key, entry] : pipeline_layouts_) {
        functions_.destroy_pipeline_layout(device_, entry.handle, callbacks());
    }
    for (const auto& [key, handle] : set_layouts_) {
        functions_.destroy_descriptor_set_layout(device_, handle, callbacks());
    }
}

Result<void> LayoutCache::add_sampler(const std::string& name, VkSampler sampler) {
    if (sampler == VK_NULL_HANDLE) return fault("the sampler '", name, "' is null");
    const std::unique_lock lock(mutex_);
    if (samplers_.try_emplace(name, sampler).first->second == sampler) return {};
    return fault("another sampler is named '", name, "' already");
}

Result<void> LayoutCache::add_set_layout(const std::string& name, VkDescriptorSetLayout handle,
                                         std::optional<SetLayout> description) {
    if (handle == VK_NULL_HANDLE) return fault("the set layout '", name, "' is null");
    if (description) description->external = name;
    normalize(description);
    const std::unique_lock lock(mutex_);
    const ExternalLayout& known =
        external_layouts_.try_emplace(name, ExternalLayout{handle, description}).first->second;
    if (known.handle == handle && known.description == description) return {};
    return fault("another set layout is named '", name, "' already");
}

Result<VkDescriptorSetLayout, LayoutError> LayoutCache::external_layout(const SetLayout& layout) const {
    const ExternalLayout* external = find_entry(mutex_, external_layouts_, layout.external);
    if (external == nullptr)
        return LayoutError{.diagnostic = fault("set ", layout.set, " is the engine's layout '", layout.external,
                                               "': give it to add_set_layout first")};
    if (const auto checked = external->description ? check_serves(*external->description, layout) : Result<void>{};
        !checked)
        return LayoutError{.diagnostic = checked.error()};
    return external->handle;
}

Result<std::vector<VkSampler>> LayoutCache::samplers_of(const Binding& binding, std::uint32_t set) const {
    std::vector<VkSampler> samplers;
    for (const std::string& name : binding.immutable_samplers) {
        const VkSampler* sampler = find_entry(mutex_, samplers_, name);
        if (sampler == nullptr)
            return binding_error(set, binding, concat("give the sampler '", name, "' to add_sampler first"));
        samplers.push_back(*sampler);
    }
    if (samplers.size() == 1) samplers = std::vector(binding.count, samplers[0]);
    return samplers;
}

Result<VkDescriptorSetLayout, LayoutError> LayoutCache::set_layout(const SetLayout& layout) {
    if (!layout.external.empty()) return external_layout(layout);
    std::string key = encoded(layout);
    if (const VkDescriptorSetLayout* known = find_entry(mutex_, set_layouts_, key)) return *known;

    // Vulkan's "identically defined" does not exempt the order of bindings, so the driver always sees the same one.
    SetLayout sorted = layout;
    normalize(sorted);
    for (const Result<void>& checked : {check_functions(functions_), check_bindings(sorted), check_set(sorted)}) {
        if (!checked) return LayoutError{.diagnostic = checked.error()};
    }
    SetLayoutInfo info(to_vk(effective_flags(sorted)));
    for (const Binding& binding : sorted.bindings) {
        auto samplers = samplers_of(binding, layout.set);
        if (!samplers) return LayoutError{.diagnostic = samplers.error()};
        info.add(binding, std::move(*samplers));
    }
    const auto added = add_entry(mutex_, set_layouts_, std::move(key), {}, [&](VkDescriptorSetLayout& handle) {
        return functions_.create_descriptor_set_layout(device_, info.chained(), callbacks(), &handle);
    });
    if (!added) return driver_error("vkCreateDescriptorSetLayout", added.error());
    return **added;
}

Result<CachedPipelineLayout, LayoutError> LayoutCache::pipeline_layout(const PipelineLayout& layout) {
    std::string key = key_of(layout);
    if (const PipelineEntry* known = find_entry(mutex_, pipeline_layouts_, key)) {
        return CachedPipelineLayout{known->handle, known->sets};
    }
    if (auto checked = check_functions(functions_); !checked) return LayoutError{.diagnostic = checked.error()};
    if (auto checked = check_push_ranges(layout.push_constant_ranges); !checked)
        return LayoutError{.diagnostic = checked.error()};

    PipelineLayout sorted = layout;
    std::uint32_t position = 0;
    for (SetLayout& set : sorted.sets) set.set = position++;
    normalize(sorted);

    if (auto checked = check_sets_together(sorted); !checked) return LayoutError{.diagnostic = checked.error()};
    if (auto checked = check_descriptor_buffers(sorted); !checked) return LayoutError{.diagnostic = checked.error()};
    for (SetLayout& set : uses_descriptor_buffers(sorted) ? std::span(sorted.sets) : std::span<SetLayout>{})
        add_unique(set.flags, SetFlag::descriptor_buffer);  // The empty ones need it too.
    PipelineEntry blank;
    for (const SetLayout& set : sorted.sets) {
        const auto handle = set_layout(set);
        if (!handle) return handle.error();
        blank.sets.push_back(*handle);
    }
    std::vector<VkPushConstantRange> ranges;
    for (const PushConstantRange& range : sorted.push_constant_ranges) {
        ranges.push_back({to_vk(range.stages), range.offset, range.size});
    }

    const auto create = [&](PipelineEntry& entry) {
        VkPipelineLayoutCreateInfo info{};
        info.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO;
        info.setLayoutCount = static_cast<std::uint32_t>(entry.sets.size());
        info.pSetLayouts = entry.sets.data();
        info.pushConstantRangeCount = static_cast<std::uint32_t>(ranges.size());
        info.pPushConstantRanges = ranges.data();
        return functions_.create_pipeline_layout(device_, &info, callbacks(), &entry.handle);
    };
    const auto added = add_entry(mutex_, pipeline_layouts_, std::move(key), std::move(blank), create);
    if (!added) return driver_error("vkCreatePipelineLayout", added.error());
    return CachedPipelineLayout{(*added)->handle, (*added)->sets};
}

std::size_t LayoutCache::set_layout_count() const {
    const std::shared_lock lock(mutex_);
    return set_layouts_.size();
}

std::size_t LayoutCache::pipeline_layout_count() const {
    const std::shared_lock lock(mutex_);
    return pipeline_layouts_.size();
}

}  // namespace shaderc_cook::vulkan
