#include "compiler/reflect.hpp"

#include <set>

#include "compiler/parsed_module.hpp"
#include "compiler/spirv_tools.hpp"
#include "runtime/bindings.hpp"
#include "runtime/strings.hpp"

namespace shaderc_cook {
namespace {

using spirv_cross::SPIRType;
using spirv_cross::SPIRVariable;

Stage stage_of(spv::ExecutionModel model) {
    switch (model) {
        case spv::ExecutionModelVertex:
            return Stage::vertex;
        case spv::ExecutionModelTessellationControl:
            return Stage::tess_control;
        case spv::ExecutionModelTessellationEvaluation:
            return Stage::tess_evaluation;
        case spv::ExecutionModelGeometry:
            return Stage::geometry;
        case spv::ExecutionModelFragment:
            return Stage::fragment;
        case spv::ExecutionModelGLCompute:
            return Stage::compute;
        case spv::ExecutionModelTaskNV:
        case spv::ExecutionModelTaskEXT:
            return Stage::task;
        case spv::ExecutionModelMeshNV:
        case spv::ExecutionModelMeshEXT:
            return Stage::mesh;
        case spv::ExecutionModelRayGenerationKHR:
            return Stage::raygen;
        case spv::ExecutionModelIntersectionKHR:
            return Stage::intersection;
        case spv::ExecutionModelAnyHitKHR:
            return Stage::any_hit;
        case spv::ExecutionModelClosestHitKHR:
            return Stage::closest_hit;
        case spv::ExecutionModelMissKHR:
            return Stage::miss;
        case spv::ExecutionModelCallableKHR:
            return Stage::callable;
        default:
            throw ModuleError("an entry point is not a Vulkan shader stage");
    }
}

std::optional<PayloadKind> payload_kind(const ParsedModule& module, const SPIRVariable& variable) {
    switch (variable.storage) {
        case spv::StorageClassRayPayloadKHR:
            return PayloadKind::ray_payload;
        case spv::StorageClassIncomingRayPayloadKHR:
            return PayloadKind::incoming_ray_payload;
        case spv::StorageClassHitAttributeKHR:
            return PayloadKind::hit_attribute;
        case spv::StorageClassCallableDataKHR:
            return PayloadKind::callable_data;
        case spv::StorageClassIncomingCallableDataKHR:
            return PayloadKind::incoming_callable_data;
        case spv::StorageClassTaskPayloadWorkgroupEXT:
            return PayloadKind::task_payload;
        default:
            break;
    }
    // NV mesh shading declares its payload as an input or output block.
    if (module.has_member_decoration(module.get_type(variable.basetype).self, 0, spv::DecorationPerTaskNV)) {
        return PayloadKind::task_payload;
    }
    return std::nullopt;
}

Image image_of(const ParsedModule& module, const SPIRType& type) {
    // By spv::ImageFormat.
    constexpr auto formats = name_list(
        "", "rgba32f", "rgba16f", "r32f", "rgba8", "rgba8_snorm", "rg32f", "rg16f", "r11f_g11f_b10f", "r16f", "rgba16",
        "rgb10_a2", "rg16", "rg8", "r16", "r8", "rgba16_snorm", "rg16_snorm", "rg8_snorm", "r16_snorm", "r8_snorm",
        "rgba32i", "rgba16i", "rgba8i", "r32i", "rg32i", "rg16i", "rg8i", "r16i", "r8i", "rgba32ui", "rgba16ui",
        "rgba8ui", "r32ui", "rgb10_a2ui", "rg32ui", "rg16ui", "rg8ui", "r16ui", "r8ui", "r64ui", "r64i");
    const auto& image = type.image;
    if (image.dim > spv::DimSubpassData || image.format >= formats.size()) {
        throw ModuleError("an image has a dimension or format that a sidecar cannot describe");
    }
    return {static_cast<ImageDimension>(image.dim),
            image.arrayed,
            image.ms,
            image.depth && type.basetype == SPIRType::SampledImage,
            spelling_of(value_type_of(module.get_type(image.type))),
            std::string(formats.at(image.format))};
}

DescriptorType image_descriptor_type(const SPIRType& type) {
    const bool is_storage = type.image.sampled == 2;
    if (type.image.dim == spv::DimSubpassData) return DescriptorType::input_attachment;
    if (type.image.dim == spv::DimBuffer) {
        return is_storage ? DescriptorType::storage_texel_buffer : DescriptorType::uniform_texel_buffer;
    }
    if (type.basetype == SPIRType::SampledImage) return DescriptorType::combined_image_sampler;
    return is_storage ? DescriptorType::storage_image : DescriptorType::sampled_image;
}

/// glslang 12 puts `readonly` and `writeonly` on each member, 16 on the variable too, and DXC on either. The resource
/// allows what any member does, and a member keeps an access of its own only where it allows less.
void hoist_access(Resource& resource, Access declared) {
    resource.access = Access::none;
    for (Member& member : resource.buffer->members) {
        member.access = static_cast<Access>(static_cast<unsigned>(member.access) & static_cast<unsigned>(declared));
        resource.access = resource.access | member.access;
    }
    for (Member& member : resource.buffer->members) {
        if (member.access == resource.access) member.access = Access::read_write;
    }
}

Resource resource_of(const ParsedModule& module, const SPIRVariable& variable, LayoutReader& layouts) {
    const SpirvId id = variable.self;
    const ArrayLevels array = array_levels(module, module.get_type(variable.basetype).parent_type);
    Resource resource{module.name_of_id(id),
                      module.get_decoration(id, spv::DecorationDescriptorSet),
                      module.get_decoration(id, spv::DecorationBinding),
                      DescriptorType::sampler,
                      array.count,
                      array.shape};
    const Access declared = access_of(module.get_decoration_bitset(id));
    const SPIRType& type = module.get_type(array.element);
    if (type.basetype == SPIRType::Struct && variable.storage != spv::StorageClassUniformConstant) {
        const bool is_storage = variable.storage == spv::StorageClassStorageBuffer ||
                                module.has_decoration(array.element, spv::DecorationBufferBlock);
        resource.type = is_storage ? DescriptorType::storage_buffer : DescriptorType::uniform_buffer;
        resource.buffer = layouts.block(array.element);
        if (resource.name.empty()) resource.name = resource.buffer->name;
        hoist_access(resource, is_storage ? declared : Access::read_only);
    } else if (type.basetype == SPIRType::Image || type.basetype == SPIRType::SampledImage) {
        resource.type = image_descriptor_type(type);
        resource.image = image_of(module, type);
        if (resource.type == DescriptorType::input_attachment) {
            resource.input_attachment_index = module.get_decoration(id, spv::DecorationInputAttachmentIndex);
        } else if (type.image.sampled == 2) {
            resource.access = declared;
        }
    } else if (type.basetype == SPIRType::AccelerationStructure) {
        resource.type = DescriptorType::acceleration_structure;
    } else if (type.basetype != SPIRType::Sampler) {
        throw ModuleError(
            concat("the uniform '", resource.name, "' is not a Vulkan descriptor that a sidecar can describe"));
    }
    return resource;
}

InlineBlock inline_block_of(const ParsedModule& module, const SPIRVariable& variable, LayoutReader& layouts) {
    BufferLayout buffer = layouts.block(module.get_type(variable.basetype).self);
    const std::string name = module.name_of_id(variable.self);
    const std::uint32_t offset = buffer.members.empty() ? 0 : buffer.members.front().offset;
    return {name.empty() ? buffer.name : name, offset, buffer.size - offset, std::move(buffer)};
}

ReflectedEntry reflect_entry(const ParsedModule& module, bool is_only_entry) {
    const spirv_cross::SPIREntryPoint& entry_point = module.get_entry_point();
    ReflectedEntry entry{{stage_of(entry_point.model), ParsedModule::checked_name(entry_point.orig_name)}};
    Reflection& reflection = entry.reflection;
    const std::set<SpirvId> listed(entry_point.interface_variables.begin(), entry_point.interface_variables.end());
    const auto active = module.get_active_interface_variables();
    LayoutReader layouts(module);

    module.parsed().for_each_typed_id<SPIRVariable>([&](SpirvId id, const SPIRVariable& variable) {
        const spv::StorageClass storage = variable.storage;
        if (storage == spv::StorageClassFunction) return;
        const bool is_varying = storage == spv::StorageClassInput || storage == spv::StorageClassOutput;
        // Before SPIR-V 1.4 an entry point lists only its inputs and outputs, so the code has to tell the rest.
        const bool belongs = listed.contains(id) || (!is_varying && (is_only_entry || active.contains(id)));
        if (!belongs) return;
        if (const auto kind = payload_kind(module, variable)) {
            const SpirvId type = module.get_type(variable.basetype).parent_type;
            reflection.payloads.push_back({*kind, layouts.packed_value(type, module.name_of_id(id))});
        } else if (is_varying) {
            reflect_variable(module, variable, reflection);
        } else if (storage == spv::StorageClassPushConstant) {
            reflection.push_constants.push_back(inline_block_of(module, variable, layouts));
        } else if (storage == spv::StorageClassShaderRecordBufferKHR) {
            reflection.shader_records.push_back(inline_block_of(module, variable, layouts));
        } else if (storage == spv::StorageClassUniform || storage == spv::StorageClassUniformConstant ||
                   storage == spv::StorageClassStorageBuffer || storage == spv::StorageClassAtomicCounter) {
            const Resource& resource = reflection.resources.emplace_back(resource_of(module, variable, layouts));
            if (active.contains(id)) entry.used.push_back({resource.name, resource.set, resource.binding});
        }
    });
    reflect_constants(module, reflection);
    reflection.pointees = layouts.pointees();
    return entry;
}

/// What a module asks of the device and of the pipeline.
struct Requirements {
    Usage usage{};
    std::set<std::pair<std::uint32_t, std::uint32_t>> bindings{};
    std::set<std::uint32_t> spec_ids{};
};

Requirements requirements_of(const Words& module) {
    Requirements needs{{.spirv_version = concat(module[1] >> 16 & 0xFF, '.', module[1] >> 8 & 0xFF)}};
    std::map<SpirvId, std::pair<std::uint32_t, std::uint32_t>> slots;
    for_each_instruction(module, [&](const Instruction& instruction) {
        const auto words = instruction.words;
        if (instruction.opcode == spv::OpCapability && words.size() == 2) {
            add_unique(needs.usage.capabilities, capability_name(words[1]));
        } else if (instruction.opcode == spv::OpExtension) {
            add_unique(needs.usage.extensions, ParsedModule::checked_name(instruction.string_at(1)));
        } else if (instruction.opcode == spv::OpDecorate && words.size() == 4) {
            if (words[2] == spv::DecorationDescriptorSet) slots[words[1]].first = words[3];
            if (words[2] == spv::DecorationBinding) slots[words[1]].second = words[3];
            if (words[2] == spv::DecorationSpecId) needs.spec_ids.insert(words[3]);
        }
        return instruction.opcode != spv::OpFunction;
    });
    for (const auto& [id, slot] : slots) needs.bindings.insert(slot);
    return needs;
}

}  // namespace

std::vector<ReflectedEntry> reflect(const Words& module) {
    try {
        ParsedModule parsed(module);
        std::vector<ReflectedEntry> entries;
        std::vector<spirv_cross::EntryPoint> entry_points;
        for_each_instruction(module, [&](const Instruction& instruction) {
            if (instruction.opcode == spv::OpEntryPoint) {
                entry_points.push_back(
                    {std::string(instruction.string_at(3)), static_cast<spv::ExecutionModel>(instruction.words[1])});
            }
            return instruction.opcode != spv::OpFunction;
        });
        for (const spirv_cross::EntryPoint& entry_point : entry_points) {
            parsed.set_entry_point(entry_point.name, entry_point.execution_model);
            entries.push_back(reflect_entry(parsed, entry_points.size() == 1));
        }
        return entries;
    } catch (const spirv_cross::CompilerError& error) {
        throw ModuleError(concat("SPIRV-Cross cannot read the module (", error.what(),
                                 "); a cook with --no-reflect writes it without a sidecar"));
    }
}

Sidecar sidecar_for(ReflectedEntry entry, const Words& shipped) {
    Requirements needs = requirements_of(shipped);
    for (UsedResource& used : entry.used) {
        if (needs.bindings.contains({used.set, used.binding})) needs.usage.resources.push_back(std::move(used));
    }
    for (const Resource& resource : entry.reflection.resources) needs.bindings.erase({resource.set, resource.binding});
    for (const SpecConstant& constant : entry.reflection.spec_constants) needs.spec_ids.erase(constant.id);
    if (!needs.bindings.empty() || !needs.spec_ids.empty()) {
        throw ModuleError("the module has a binding or specialization constant that reflection did not find");
    }
    return make_sidecar(std::move(entry.reflection), std::move(needs.usage), std::as_bytes(std::span(shipped)));
}

Result<std::vector<Sidecar>> reflect_foreign(std::string_view bytes) {
    try {
        const Words module = words_of(bytes);

        std::vector<Sidecar> sidecars;
        for (ReflectedEntry& entry : reflect(module)) {
            Usage usage = requirements_of(module).usage;
            usage.resources = std::move(entry.used);
            sidecars.push_back(
                make_sidecar(std::move(entry.reflection), std::move(usage), std::as_bytes(std::span(bytes))));
        }
        return sidecars;
    } catch (const std::exception& error) {
        return Diagnostic{.message = error.what()};
    }
}

}  // namespace shaderc_cook
