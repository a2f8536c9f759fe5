// Specialization constants, and the array lengths and workgroup sizes that they set.
#include <array>
#include <charconv>
#include <cmath>

#include "compiler/parsed_module.hpp"
#include "runtime/strings.hpp"

namespace shaderc_cook {
namespace {

using spirv_cross::SPIRConstant;
using spirv_cross::SPIRConstantOp;

constexpr std::size_t max_expression_length = 4096;

struct BinaryOperator {
    spv::Op opcode;
    std::string_view symbol;
    bool is_signed;
    std::int64_t (*apply)(std::int64_t, std::int64_t);
};

std::int64_t divisor(std::int64_t value) {
    if (value == 0) throw ModuleError("an array length or workgroup size divides by zero at its defaults");
    return value;
}

const BinaryOperator* binary_operator(spv::Op opcode) {
    using Int = std::int64_t;
    // Operands are widened from 32 bits, and only unsigned products could overflow, so those are taken as signed.
    static constexpr std::array<BinaryOperator, 28> table{{
        {spv::OpIAdd, "+", true, [](Int a, Int b) { return a + b; }},
        {spv::OpISub, "-", true, [](Int a, Int b) { return a - b; }},
        {spv::OpIMul, "*", true, [](Int a, Int b) { return a * b; }},
        {spv::OpSDiv, "/", true, [](Int a, Int b) { return a / divisor(b); }},
        {spv::OpUDiv, "/u", false, [](Int a, Int b) { return a / divisor(b); }},
        {spv::OpSMod, "%", true, [](Int a, Int b) { return (a % divisor(b) + b) % b; }},
        {spv::OpSRem, "%r", true, [](Int a, Int b) { return a % divisor(b); }},
        {spv::OpUMod, "%u", false, [](Int a, Int b) { return a % divisor(b); }},
        {spv::OpShiftLeftLogical, "<<", false, [](Int a, Int b) { return a << (b & 31); }},
        {spv::OpShiftRightArithmetic, ">>", true, [](Int a, Int b) { return a >> (b & 31); }},
        {spv::OpShiftRightLogical, ">>u", false, [](Int a, Int b) { return a >> (b & 31); }},
        {spv::OpBitwiseAnd, "&", false, [](Int a, Int b) { return a & b; }},
        {spv::OpBitwiseOr, "|", false, [](Int a, Int b) { return a | b; }},
        {spv::OpBitwiseXor, "^", false, [](Int a, Int b) { return a ^ b; }},
        {spv::OpLogicalAnd, "&&", false, [](Int a, Int b) { return a & b; }},
        {spv::OpLogicalOr, "||", false, [](Int a, Int b) { return a | b; }},
        {spv::OpLogicalEqual, "==", false, [](Int a, Int b) { return static_cast<Int>(a == b); }},
        {spv::OpLogicalNotEqual, "!=", false, [](Int a, Int b) { return static_cast<Int>(a != b); }},
        {spv::OpIEqual, "==", false, [](Int a, Int b) { return static_cast<Int>(a == b); }},
        {spv::OpINotEqual, "!=", false, [](Int a, Int b) { return static_cast<Int>(a != b); }},
        {spv::OpSLessThan, "<", true, [](Int a, Int b) { return static_cast<Int>(a < b); }},
        {spv::OpULessThan, "<u", false, [](Int a, Int b) { return static_cast<Int>(a < b); }},
        {spv::OpSLessThanEqual, "<=", true, [](Int a, Int b) { return static_cast<Int>(a <= b); }},
        {spv::OpULessThanEqual, "<=u", false, [](Int a, Int b) { return static_cast<Int>(a <= b); }},
        {spv::OpSGreaterThan, ">", true, [](Int a, Int b) { return static_cast<Int>(a > b); }},
        {spv::OpUGreaterThan, ">u", false, [](Int a, Int b) { return static_cast<Int>(a > b); }},
        {spv::OpSGreaterThanEqual, ">=", true, [](Int a, Int b) { return static_cast<Int>(a >= b); }},
        {spv::OpUGreaterThanEqual, ">=u", false, [](Int a, Int b) { return static_cast<Int>(a >= b); }},
    }};
    const auto* found = std::find_if(table.begin(), table.end(), [&](const auto& row) { return row.opcode == opcode; });
    return found == table.end() ? nullptr : found;
}

std::string text_of(const SpecValue& operand) {
    return operand.expression.empty() ? concat(static_cast<std::int32_t>(operand.value)) : operand.expression;
}

SpecValue apply_binary(const BinaryOperator& operation, const SpecValue& a, const SpecValue& b) {
    // Adding zero is how glslang converts between int and uint.
    if (operation.opcode == spv::OpIAdd && b.value == 0 && b.expression.empty()) return a;
    const auto widened = [&](std::uint32_t value) {
        return operation.is_signed ? std::int64_t{static_cast<std::int32_t>(value)} : std::int64_t{value};
    };
    return {static_cast<std::uint32_t>(operation.apply(widened(a.value), widened(b.value))),
            concat('(', text_of(a), operation.symbol, text_of(b), ')')};
}

SpecValue component_of(const ParsedModule& module, SpirvId composite, std::uint32_t index) {
    const auto* constant = module.maybe_get<SPIRConstant>(composite);
    if (constant != nullptr && index < constant->subconstants.size())
        return evaluate(module, constant->subconstants[index]);
    if (constant == nullptr || index >= constant->vector_size()) {
        throw ModuleError("an array length or workgroup size uses vector arithmetic on specialization constants");
    }
    const SpirvId part = constant->specialization_constant_id(0, index);
    return part != 0 ? evaluate(module, part) : SpecValue{constant->scalar(0, index)};
}

SpecValue evaluate_operation(const ParsedModule& module, const SPIRConstantOp& operation) {
    const std::vector<SpirvId> arguments(operation.arguments.begin(), operation.arguments.end());
    const auto operand = [&](std::size_t index) { return evaluate(module, arguments.at(index)); };
    if (operation.opcode == spv::OpCompositeExtract && arguments.size() == 2) {
        return component_of(module, arguments[0], arguments[1]);
    }
    const SpecValue first = operand(0);
    if (const BinaryOperator* binary = binary_operator(operation.opcode))
        return apply_binary(*binary, first, operand(1));
    switch (operation.opcode) {
        case spv::OpSConvert:
        case spv::OpUConvert:
            return operand(0);
        case spv::OpSNegate:
            return {0 - first.value, concat("(-", text_of(first), ')')};
        case spv::OpNot:
            return {~first.value, concat("(~", text_of(first), ')')};
        case spv::OpLogicalNot:
            return {first.value == 0 ? 1U : 0U, concat("(!", text_of(first), ')')};
        case spv::OpSelect: {
            const SpecValue yes = operand(1);
            const SpecValue no = operand(2);
            return {first.value != 0 ? yes.value : no.value,
                    concat('(', text_of(first), '?', text_of(yes), ':', text_of(no), ')')};
        }
        default:
            throw ModuleError(concat("an array length or workgroup size uses SPIR-V opcode ",
                                     static_cast<int>(operation.opcode), ", which cannot be evaluated"));
    }
}

ConstantValue floating_value(double value) {
    if (std::isnan(value)) return "nan";
    if (std::isinf(value)) return value < 0 ? "-inf" : "inf";
    if (value == 0 && std::signbit(value)) return "-0";
    return value;
}

/// 0.1f becomes 0.1, not 0.10000000149011612. Narrowing gives the same float back.
double shortest_double(float value) {
    std::array<char, 32> digits{};
    double widened = value;
    std::from_chars(digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), value).ptr, widened);
    return widened;
}

ConstantValue default_of(const SPIRConstant& constant, const ValueType& type) {
    if (type.kind == ScalarKind::boolean) return constant.scalar() != 0;
    if (type.kind == ScalarKind::floating) {
        if (type.scalar_bytes == 8) return floating_value(constant.scalar_f64());
        return floating_value(type.scalar_bytes == 2 ? constant.scalar_f16() : shortest_double(constant.scalar_f32()));
    }
    const std::uint32_t spare_bits = 64 - 8 * type.scalar_bytes;
    const std::uint64_t top_aligned = (spare_bits == 0 ? constant.scalar_u64() : constant.scalar()) << spare_bits;
    const auto carried = [](auto integer) -> ConstantValue {
        const auto number = static_cast<double>(integer);
        if (std::abs(number) < 0x1p53) return number;
        return concat(integer);
    };
    if (type.kind == ScalarKind::unsigned_integer) return carried(top_aligned >> spare_bits);
    return carried(static_cast<std::int64_t>(top_aligned) >> spare_bits);
}

void reflect_workgroup_size(const ParsedModule& module, Reflection& reflection) {
    const auto& size = module.get_entry_point().workgroup_size;
    const std::array<std::uint32_t, 3> literals{size.x, size.y, size.z};
    const std::array<SpirvId, 3> ids{size.id_x, size.id_y, size.id_z};
    auto& values = reflection.workgroup_size.emplace();
    for (std::uint32_t axis = 0; axis < 3; ++axis) {
        SpecValue extent{literals.at(axis)};
        if (ids.at(axis) != 0) extent = evaluate(module, ids.at(axis));
        if (size.constant != 0) extent = component_of(module, size.constant, axis);  // The built-in takes precedence.
        values.at(axis) = extent.value;
        if (extent.expression.empty()) continue;
        reflection.workgroup_size_spec.resize(3);
        reflection.workgroup_size_spec[axis] = extent.expression;
    }
}

}  // namespace

SpecValue evaluate(const ParsedModule& module, SpirvId id) {
    if (const auto* operation = module.maybe_get<SPIRConstantOp>(id)) {
        SpecValue result = evaluate_operation(module, *operation);
        if (result.expression.size() <= max_expression_length) return result;
        throw ModuleError(concat("an array length's expression is longer than ", max_expression_length, " characters"));
    }
    const bool is_specializable = module.has_decoration(id, spv::DecorationSpecId);
    return {module.get<SPIRConstant>(id).scalar(),
            is_specializable ? concat('$', module.get_decoration(id, spv::DecorationSpecId)) : ""};
}

void reflect_constants(const ParsedModule& module, Reflection& reflection) {
    if (reflection.stage >= Stage::compute && reflection.stage <= Stage::mesh)
        reflect_workgroup_size(module, reflection);

    // A named constant and a workgroup size may share an id. The choice must not depend on the order of declarations.
    std::map<std::uint32_t, SpecConstant> by_id;
    for (const spirv_cross::SpecializationConstant& declared : module.get_specialization_constants()) {
        const SPIRConstant& constant = module.get<SPIRConstant>(declared.id);
        const ValueType type = value_type_of(module.get_type(constant.constant_type));
        const SpecConstant found{module.name_of_id(declared.id), declared.constant_id, spelling_of(type),
                                 default_of(constant, type)};
        SpecConstant& kept = by_id.try_emplace(found.id, found).first->second;
        if (!found.name.empty() && (kept.name.empty() || found.name < kept.name)) kept = found;
    }
    for (auto& [id, constant] : by_id) reflection.spec_constants.push_back(std::move(constant));
}

}  // namespace shaderc_cook
