#include "compiler/reflect/parsed_module.hpp"

#include "compiler/reflect/thin_functions.hpp"
#include "runtime/strings.hpp"
#include "runtime/text.hpp"

namespace shaderc_cook {
namespace {

using spirv_cross::SPIRType;

// From the SPIR-V specification; SPIRV-Cross 1.3.239's header predates them.
constexpr std::uint32_t op_type_tensor_arm = 4163;
constexpr std::uint32_t op_untyped_variable_khr = 4418;
constexpr std::uint32_t capability_descriptor_heap_ext = 5128;
constexpr std::uint32_t decoration_weight_texture_qcom = 4487;
constexpr std::uint32_t decoration_block_match_texture_qcom = 4488;

std::optional<ScalarKind> float_encoding_of(const Instruction& instruction) {
    if (instruction.opcode != spv::OpTypeFloat || instruction.words.size() < 4) return std::nullopt;
    switch (instruction.words[3]) {
        case 0:
            return ScalarKind::bfloat;
        case 4214:
            return ScalarKind::float_e4m3;
        case 4215:
            return ScalarKind::float_e5m2;
        default:
            throw ModuleError(concat("the module has a float type with the unknown encoding ", instruction.words[3]));
    }
}

/// What the instruction brings that a sidecar has no words for; empty if nothing.
std::string_view indescribable_feature(const Instruction& instruction) {
    const auto operand = [&](std::size_t index) {
        return index < instruction.words.size() ? instruction.words[index] : 0;
    };
    if (instruction.opcode == op_type_tensor_arm) return "tensors";
    if (instruction.opcode == op_untyped_variable_khr) return "untyped variables";
    if (instruction.opcode == spv::OpCapability && operand(1) == capability_descriptor_heap_ext)
        return "descriptor heaps";
    if (instruction.opcode == spv::OpDecorate &&
        (operand(2) == decoration_weight_texture_qcom || operand(2) == decoration_block_match_texture_qcom)) {
        return "the weight and block match images of SPV_QCOM_image_processing";
    }
    return {};
}

/// The opcode's word, the type, the result, the operation and two vectors.
constexpr std::uint32_t words_before_components = 6;

bool is_constant_shuffle(const Instruction& instruction) {
    return instruction.opcode == spv::OpSpecConstantOp && instruction.words.size() > words_before_components &&
           instruction.words[3] == spv::OpVectorShuffle;
}

/// SPIRV-Cross compares structs that share a name, and recurses for ever if they point to themselves. It also keeps a
/// large record for every named local. So it is not shown the names. Nor is it shown floats with an encoding, which
/// some versions misread and others refuse: it gets unsigned integers of their width. Nor a constant
/// shuffle's components, which it takes for ids.
Words as_spirv_cross_takes_it(const Words& module) {
    Words kept(module.begin(), module.begin() + module_header_words);
    const bool needs_built_ins_traced =
        declares(module, spv::BuiltInPrimitiveId) || declares(module, spv::BuiltInDrawIndex);
    const Words shown = needs_built_ins_traced ? module : with_thin_functions(module);
    kept.reserve(shown.size());
    for_each_instruction(shown, [&](const Instruction& instruction) {
        if (const std::string_view feature = indescribable_feature(instruction); !feature.empty()) {
            throw ModuleError(
                concat("the module uses ", feature,
                       ", which a sidecar cannot describe; a cook with --no-reflect writes it without one"));
        }
        if (float_encoding_of(instruction)) {
            kept.insert(kept.end(), {4U << 16 | spv::OpTypeInt, instruction.words[1], instruction.words[2], 0});
        } else if (is_constant_shuffle(instruction)) {
            kept.push_back(words_before_components << 16 | spv::OpSpecConstantOp);
            kept.insert(kept.end(), instruction.words.begin() + 1, instruction.words.begin() + words_before_components);
        } else if (instruction.opcode != spv::OpName) {
            kept.insert(kept.end(), instruction.words.begin(), instruction.words.end());
        }
        return true;
    });
    return kept;
}

}  // namespace

bool declares(const Words& module, spv::BuiltIn built_in) {
    bool is_declared = false;
    for_each_instruction(module, [&](const Instruction& instruction) {
        const auto words = instruction.words;
        const bool decorates = instruction.opcode == spv::OpDecorate || instruction.opcode == spv::OpMemberDecorate;
        is_declared = decorates && words.size() > 3 && words[words.size() - 2] == spv::DecorationBuiltIn &&
                      words.back() == built_in;
        return !is_declared && instruction.opcode != spv::OpFunction;
    });
    return is_declared;
}

ParsedModule::ParsedModule(const Words& module) : Compiler(as_spirv_cross_takes_it(module)), words_(module) {
    for_each_instruction(module, [&](const Instruction& instruction) {
        const auto operands = instruction.words;
        if (operands.size() < 3) return true;
        if (instruction.opcode == spv::OpName) names_[operands[1]] = instruction.string_at(2);
        if (is_constant_shuffle(instruction)) shuffles_[operands[2]] = operands.subspan(words_before_components);
        if (const auto encoding = float_encoding_of(instruction)) float_encodings_[operands[1]] = *encoding;
        if ((instruction.opcode == spv::OpTypeVector || instruction.opcode == spv::OpTypeMatrix) &&
            float_encodings_.contains(operands[2]))
            float_encodings_[operands[1]] = float_encodings_.at(operands[2]);
        if (instruction.opcode == spv::OpTypeArray && operands.size() > 3) {
            // SPIRV-Cross keeps only the low half of a 64-bit length, so this has `evaluate` refuse what does not fit.
            if (maybe_get<spirv_cross::SPIRConstant>(operands[3]) != nullptr) evaluate(*this, operands[3]);
        }
        return instruction.opcode != spv::OpFunction;
    });
}

ValueType ParsedModule::value_type_of(const SPIRType& type) const {
    ValueType value{ScalarKind::floating, type.width / 8, type.vecsize, type.columns};
    switch (type.basetype) {
        case SPIRType::Half:
        case SPIRType::Float:
        case SPIRType::Double:
            break;
        case SPIRType::SByte:
        case SPIRType::Short:
        case SPIRType::Int:
        case SPIRType::Int64:
            value.kind = ScalarKind::signed_integer;
            break;
        case SPIRType::UByte:
        case SPIRType::UShort:
        case SPIRType::UInt:
        case SPIRType::UInt64:
            value.kind = ScalarKind::unsigned_integer;
            break;
        case SPIRType::Boolean:
            value = {ScalarKind::boolean, 4, type.vecsize, 1};
            break;
        default:
            value.scalar_bytes = 0;
    }
    if (const auto encoding = float_encodings_.find(type.self); encoding != float_encodings_.end())
        value.kind = encoding->second;
    if (spelling_of(value).empty()) throw ModuleError("the interface uses a type that a sidecar cannot describe");
    return value;
}

std::string ParsedModule::name_of_id(SpirvId id) const {
    const auto found = names_.find(id);
    return found == names_.end() ? "" : checked_name(found->second);
}

std::string ParsedModule::checked_name(std::string_view name) {
    if (!is_utf8(name)) throw ModuleError("the module holds a name that is not UTF-8");
    return std::string(name);
}

}  // namespace shaderc_cook
