#include "compiler/reflect/reflect.hpp"

#include <set>

#include "compiler/entry_points.hpp"
#include "compiler/reflect/parsed_module.hpp"
#include "compiler/spirv_tools.hpp"
#include "runtime/bindings.hpp"
#include "runtime/strings.hpp"

namespace shaderc_cook {
namespace {

using spirv_cross::SPIRType;
using spirv_cross::SPIRVariable;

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
            spelling_of(module.value_type_of(module.get_type(image.type))),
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

/// What the module that ships asks of the device and of the pipeline.
struct Requirements {
    Usage usage{};
    std::set<SpirvId> bound_variables{};  ///< The optimizer keeps their ids.
    std::set<std::uint32_t> spec_ids{};
};

Requirements requirements_of(const Words& module) {
    Requirements needs{{.spirv_version = concat(module[1] >> 16 & 0xFF, '.', module[1] >> 8 & 0xFF)}};
    for_each_instruction(module, [&](const Instruction& instruction) {
        const auto words = instruction.words;
        if (instruction.opcode == spv::OpCapability && words.size() == 2) {
            add_unique(needs.usage.capabilities, capability_name(words[1]));
        } else if (instruction.opcode == spv::OpExtension) {
            add_unique(needs.usage.extensions, ParsedModule::checked_name(instruction.string_at(1)));
        } else if (instruction.opcode == spv::OpDecorate && words.size() == 4) {
            if (words[2] == spv::DecorationBinding) needs.bound_variables.insert(words[1]);
            if (words[2] == spv::DecorationSpecId) needs.spec_ids.insert(words[3]);
        }
        return instruction.opcode != spv::OpFunction;
    });
    return needs;
}

bool holds_descriptors(spv::StorageClass storage) {
    return storage == spv::StorageClassUniform || storage == spv::StorageClassUniformConstant ||
           storage == spv::StorageClassStorageBuffer || storage == spv::StorageClassAtomicCounter;
}

/// One module on its way to sidecars.
class Reflector {
public:
    /// `bytes` are those of `shipped`, in the byte order of its file.
    Reflector(const Words& module, const PointerSteps& steps, const Words& shipped, std::span<const std::byte> bytes)
        : module_(module), steps_(steps), shipped_(shipped), bytes_(bytes), needs_(requirements_of(shipped)) {}

    /// One for each entry point, in the module's order.
    std::vector<Sidecar> sidecars() {
        refuse_unknown_descriptors();
        std::vector<spirv_cross::EntryPoint> entry_points;
        for_each_instruction(module_.words(), [&](const Instruction& instruction) {
            if (instruction.opcode == spv::OpEntryPoint) {
                entry_points.push_back(
                    {std::string(instruction.string_at(3)), static_cast<spv::ExecutionModel>(instruction.words[1])});
            }
            return instruction.opcode != spv::OpFunction;
        });
        std::vector<Sidecar> sidecars;
        for (const spirv_cross::EntryPoint& entry_point : entry_points) {
            module_.set_entry_point(entry_point.name, entry_point.execution_model);
            sidecars.push_back(sidecar_of_entry(entry_points.size() == 1));
        }
        return sidecars;
    }

private:
    void refuse_unknown_descriptors() const {
        for (const SpirvId id : needs_.bound_variables) {
            const auto* variable = module_.maybe_get<SPIRVariable>(id);
            if (variable == nullptr ? &shipped_ == &module_.words() : holds_descriptors(variable->storage)) continue;
            throw ModuleError(
                concat("the binding '", module_.name_of_id(id), "' is not a descriptor that a sidecar can describe"));
        }
    }

    Sidecar sidecar_of_entry(bool is_only_entry) {
        const spirv_cross::SPIREntryPoint& entry_point = module_.get_entry_point();
        Reflection reflection{stage_of_model(entry_point.model), ParsedModule::checked_name(entry_point.orig_name)};
        Usage usage = needs_.usage;
        usage.linkage = reflect_linkage(module_, shipped_, reflection.stage);
        const std::set<SpirvId> listed(entry_point.interface_variables.begin(), entry_point.interface_variables.end());
        const auto active = module_.get_active_interface_variables();
        LayoutReader layouts(module_, steps_);

        module_.parsed().for_each_typed_id<SPIRVariable>([&](SpirvId id, const SPIRVariable& variable) {
            const spv::StorageClass storage = variable.storage;
            if (storage == spv::StorageClassFunction) return;
            const bool is_varying = storage == spv::StorageClassInput || storage == spv::StorageClassOutput;
            // Before SPIR-V 1.4 an entry point lists only its inputs and outputs, so the code has to tell the rest.
            if (!listed.contains(id) && (is_varying || (!is_only_entry && !active.contains(id)))) return;
            if (const auto kind = payload_kind(module_, variable)) {
                const SpirvId type = module_.get_type(variable.basetype).parent_type;
                reflection.payloads.push_back({*kind, layouts.packed_value(type, module_.name_of_id(id))});
            } else if (is_varying) {
                StageEdge& edge = storage == spv::StorageClassInput ? usage.linkage.inputs : usage.linkage.outputs;
                if (LocationGroup block = reflect_variable(module_, variable, reflection); !block.locations.empty())
                    edge.blocks.push_back(std::move(block));
            } else if (storage == spv::StorageClassPushConstant) {
                reflection.push_constants.push_back(inline_block_of(module_, variable, layouts));
            } else if (storage == spv::StorageClassShaderRecordBufferKHR) {
                reflection.shader_records.push_back(inline_block_of(module_, variable, layouts));
            } else if (holds_descriptors(storage)) {
                const Resource& resource = reflection.resources.emplace_back(resource_of(module_, variable, layouts));
                if (active.contains(id) && is_shipped(id))
                    usage.resources.push_back({resource.name, resource.set, resource.binding});
            }
        });
        reflect_constants(module_, reflection);
        std::set<std::uint32_t> unfound = needs_.spec_ids;
        for (const SpecConstant& constant : reflection.spec_constants) unfound.erase(constant.id);
        if (!unfound.empty())
            throw ModuleError(concat("reflection did not find the specialization constant ", *unfound.begin()));
        reflection.pointees = layouts.pointees();
        return make_sidecar(std::move(reflection), std::move(usage), bytes_);
    }

    [[nodiscard]] bool is_shipped(SpirvId variable) const {
        return &shipped_ == &module_.words() || needs_.bound_variables.contains(variable);
    }

    ParsedModule module_;
    const PointerSteps& steps_;
    const Words& shipped_;
    std::span<const std::byte> bytes_;
    Requirements needs_;
};

std::vector<Sidecar> sidecars_of(const Words& module, const PointerSteps& steps, const Words& shipped,
                                 std::span<const std::byte> bytes) {
    try {
        return Reflector(module, steps, shipped, bytes).sidecars();
    } catch (const spirv_cross::CompilerError& error) {
        throw ModuleError(concat("SPIRV-Cross cannot read the module (", error.what(),
                                 "); a cook with --no-reflect writes it without a sidecar"));
    }
}

}  // namespace

Sidecar reflect(const Words& module, const PointerSteps& steps, const Words& shipped) {
    return std::move(sidecars_of(module, steps, shipped, std::as_bytes(std::span(shipped))).at(0));
}

Result<std::vector<Sidecar>> reflect_foreign(std::string_view bytes) {
    try {
        const Words module = words_of(bytes);
        return sidecars_of(module, PointerSteps(module), module, std::as_bytes(std::span(bytes)));
    } catch (const std::exception& error) {
        return Diagnostic{.message = error.what()};
    }
}

}  // namespace shaderc_cook
