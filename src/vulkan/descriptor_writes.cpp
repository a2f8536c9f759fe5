#include "shaderc_cook/vulkan/descriptor_writes.hpp"

#include "runtime/bindings.hpp"
#include "runtime/diagnostics.hpp"
#include "shaderc_cook/lookup.hpp"
#include "shaderc_cook/vulkan/enums.hpp"

namespace shaderc_cook::vulkan {
namespace {

/// By DescriptorWrites::Kind.
constexpr auto writer_names = name_list("buffer", "image", "texel_buffer", "acceleration_structure");

std::size_t writer_for(DescriptorType type) {
    if (type >= DescriptorType::uniform_buffer && type <= DescriptorType::storage_buffer_dynamic) return 0;
    if (type == DescriptorType::uniform_texel_buffer || type == DescriptorType::storage_texel_buffer) return 2;
    return type == DescriptorType::acceleration_structure ? 3 : 1;
}

/// A write to a mutable binding says which of its types it holds from then on.
DescriptorType type_to_write(const Binding& binding, const Resource& resource) {
    if (binding.type != DescriptorType::mutable_type) return binding.type;
    return std::ranges::contains(binding.mutable_types, resource.type) ? resource.type
                                                                       : DescriptorType::combined_image_sampler;
}

/// Stages may give one name to different bindings. As in the generated header, the stage after it tells them apart.
Result<const Resource*> only_resource(const Program& program, std::string_view name) {
    const Resource* found = find_resource(program, name);
    if (found == nullptr) {
        std::vector<std::string_view> names;
        names.reserve(program.resources.size());
        for (const auto& [resource, stages] : program.resources) {
            if (name_with_stage(resource, stages) == name) return &resource;
            names.emplace_back(resource.name);
        }
        return fault("the program has no resource '", name, '\'',
                     names.empty() ? "" : concat("; the nearest is '", nearest(name, names), '\''));
    }
    for (const auto& [other, stages] : program.resources) {
        const bool is_namesake = found->name == name ? other.name == name : other.buffer && other.buffer->name == name;
        if (is_namesake && (other.set != found->set || other.binding != found->binding))
            return fault('\'', name, "' is both set ", found->set, " binding ", found->binding, " and set ", other.set,
                         " binding ", other.binding, "; the second is '", name_with_stage(other, stages), '\'');
    }
    return found;
}

}  // namespace

DescriptorWrites::Entry* DescriptorWrites::add(std::string_view name, Kind kind, std::uint32_t element) {
    if (mistake_) return nullptr;
    const auto refuse = [&](Diagnostic mistake) {
        mistake_ = std::move(mistake);
        return nullptr;
    };
    const auto found = only_resource(*program_, name);
    if (!found) return refuse(found.error());
    const Resource& resource = **found;
    const std::vector<SetLayout>& sets = program_->layout.sets;
    const Binding* binding = resource.set < sets.size() ? binding_at(sets[resource.set], resource.binding) : nullptr;
    if (binding == nullptr) return refuse(fault("the program's layout has no binding for '", name, '\''));
    const DescriptorType type = type_to_write(*binding, resource);
    if (writer_for(type) != static_cast<std::size_t>(kind))
        return refuse(fault('\'', name, "' is a ", type, ", so write it with ", writer_names.at(writer_for(type)),
                            "(), not ", writer_names.at(static_cast<std::size_t>(kind)), "()"));
    if (binding->count != 0 && element >= binding->count)
        return refuse(
            fault('\'', name, "' has ", counted(binding->count, "element"), ", so there is no element ", element));

    Entry& entry = entries_.emplace_back(Entry{resource.name, resource.set, binding});
    entry.write = {VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                   nullptr,
                   VK_NULL_HANDLE,
                   resource.binding,
                   element,
                   1,
                   to_vk(type),
                   nullptr,
                   nullptr,
                   nullptr};
    return &entry;
}

DescriptorWrites& DescriptorWrites::buffer(std::string_view name, const VkDescriptorBufferInfo& info,
                                           std::uint32_t element) {
    if (Entry* entry = add(name, Kind::buffer, element)) entry->write.pBufferInfo = &(entry->buffer = info);
    return *this;
}

DescriptorWrites& DescriptorWrites::image(std::string_view name, const VkDescriptorImageInfo& info,
                                          std::uint32_t element) {
    Entry* entry = add(name, Kind::image, element);
    if (entry == nullptr) return *this;
    entry->write.pImageInfo = &(entry->image = info);
    const bool is_sampler = entry->write.descriptorType == VK_DESCRIPTOR_TYPE_SAMPLER;
    const bool has_sampler = is_sampler || entry->write.descriptorType == VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
    const bool is_immutable = !entry->binding->immutable_samplers.empty();
    // An engine's own layout may have immutable samplers that we know nothing of.
    const bool may_be_immutable = is_immutable || !program_->layout.sets[entry->set].external.empty();
    if (is_sampler && is_immutable) {
        mistake_ = fault('\'', name, "' is an immutable sampler, which cannot be written");
    } else if (has_sampler && !may_be_immutable && info.sampler == VK_NULL_HANDLE) {
        mistake_ = fault('\'', name, "' needs a sampler");
    } else if (!is_sampler && info.imageView == VK_NULL_HANDLE && info.imageLayout == VK_IMAGE_LAYOUT_UNDEFINED) {
        mistake_ = fault('\'', name, "' needs an image view and its layout");
    }
    return *this;
}

DescriptorWrites& DescriptorWrites::texel_buffer(std::string_view name, VkBufferView view, std::uint32_t element) {
    if (Entry* entry = add(name, Kind::texel_buffer, element)) entry->write.pTexelBufferView = &(entry->view = view);
    return *this;
}

DescriptorWrites& DescriptorWrites::acceleration_structure(std::string_view name, VkAccelerationStructureKHR structure,
                                                           std::uint32_t element) {
    if (Entry* entry = add(name, Kind::acceleration_structure, element)) {
        entry->structures = {VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET_ACCELERATION_STRUCTURE_KHR, nullptr, 1,
                             &(entry->structure = structure)};
        entry->write.pNext = &entry->structures;
    }
    return *this;
}

DescriptorWrites::Writes DescriptorWrites::to_sets(std::span<const VkDescriptorSet> sets) const& {
    if (mistake_) return *mistake_;
    std::vector<VkWriteDescriptorSet> writes;
    for (const Entry& entry : entries_) {
        if (entry.set >= sets.size() || sets[entry.set] == VK_NULL_HANDLE)
            return fault('\'', entry.name, "' is in set ", entry.set, ", for which no descriptor set was given");
        writes.emplace_back(entry.write).dstSet = sets[entry.set];
    }
    return writes;
}

DescriptorWrites::Writes DescriptorWrites::to_set(std::uint32_t number, VkDescriptorSet handle) const& {
    if (mistake_) return *mistake_;
    std::vector<VkWriteDescriptorSet> writes;
    for (const Entry& entry : entries_) {
        if (entry.set == number) writes.emplace_back(entry.write).dstSet = handle;
    }
    return writes;
}

}  // namespace shaderc_cook::vulkan
