// Array lengths and workgroup sizes that specialization constants set: their values at the defaults, and their text.
#include <algorithm>
#include <array>

#include "compiler/reflect/parsed_module.hpp"
#include "runtime/strings.hpp"

namespace shaderc_cook {
namespace {

using spirv_cross::SPIRConstant;
using spirv_cross::SPIRConstantOp;
using Bits = std::uint64_t;
using Path = std::span<const std::uint32_t>;

constexpr std::size_t max_expression_length = 4096;

struct IntegerType {
    std::uint32_t width = 32;
    bool is_signed = false;

    [[nodiscard]] Bits cut(Bits bits) const { return bits << (64 - width) >> (64 - width); }
    [[nodiscard]] std::int64_t with_sign(Bits bits) const {
        return static_cast<std::int64_t>(bits << (64 - width)) >> (64 - width);
    }
    [[nodiscard]] std::string cast(const std::string& text) const {
        const bool is_enclosed = text.starts_with('(');
        return concat(is_signed ? 'i' : 'u', width, is_enclosed ? "" : "(", text, is_enclosed ? "" : ")");
    }
};

/// Text follows C: 8 and 16 bits are promoted to 32, so a result at those widths is cast back.
struct Value {
    IntegerType type{};
    Bits bits = 0;
    std::string expression{};  ///< Empty if it is fixed.
    bool is_narrowed = false;  ///< From 64 bits to 32, which needs a cast only inside a larger expression.

    [[nodiscard]] std::string text() const {
        if (!expression.empty()) return is_narrowed ? type.cast(expression) : expression;
        const std::string number = type.width < 32 && !type.is_signed ? concat(bits) : concat(type.with_sign(bits));
        return type.width == 64 ? number + 'l' : number;
    }
};

Value result_of(IntegerType type, Bits bits, const std::string& expression) {
    return {type, type.cut(bits), type.width < 32 ? type.cast(expression) : expression};
}

enum class Operands : std::uint8_t { plain, with_sign, shift, shift_with_sign };

struct BinaryOperator {
    spv::Op opcode;
    std::string_view symbol;
    Operands operands;
    Bits (*apply)(Bits, Bits);
};

std::int64_t as_signed(Bits bits) { return static_cast<std::int64_t>(bits); }
Bits as_bits(std::int64_t value) { return static_cast<Bits>(value); }
Bits truth(bool value) { return value ? 1 : 0; }

Bits divisor(Bits value) {
    if (value == 0) throw ModuleError("an array length or workgroup size divides by zero at its defaults");
    return value;
}

// Dividing the most negative number by -1 would trap.
Bits quotient(Bits a, Bits b) { return as_signed(b) == -1 ? 0 - a : as_bits(as_signed(a) / as_signed(divisor(b))); }
Bits remainder(Bits a, Bits b) { return a - quotient(a, b) * b; }

Bits modulus(Bits a, Bits b) {
    const Bits rest = remainder(a, b);
    return rest != 0 && as_signed(rest ^ b) < 0 ? rest + b : rest;
}

const BinaryOperator* binary_operator(spv::Op opcode) {
    using enum Operands;
    static constexpr std::array<BinaryOperator, 28> table{{
        {spv::OpIAdd, "+", plain, [](Bits a, Bits b) { return a + b; }},
        {spv::OpISub, "-", plain, [](Bits a, Bits b) { return a - b; }},
        {spv::OpIMul, "*", plain, [](Bits a, Bits b) { return a * b; }},
        {spv::OpSDiv, "/", with_sign, quotient},
        {spv::OpUDiv, "/u", plain, [](Bits a, Bits b) { return a / divisor(b); }},
        {spv::OpSMod, "%", with_sign, modulus},
        {spv::OpSRem, "%r", with_sign, remainder},
        {spv::OpUMod, "%u", plain, [](Bits a, Bits b) { return a % divisor(b); }},
        {spv::OpShiftLeftLogical, "<<", shift, [](Bits a, Bits b) { return a << b; }},
        {spv::OpShiftRightArithmetic, ">>", shift_with_sign, [](Bits a, Bits b) { return as_bits(as_signed(a) >> b); }},
        {spv::OpShiftRightLogical, ">>u", shift, [](Bits a, Bits b) { return a >> b; }},
        {spv::OpBitwiseAnd, "&", plain, [](Bits a, Bits b) { return a & b; }},
        {spv::OpBitwiseOr, "|", plain, [](Bits a, Bits b) { return a | b; }},
        {spv::OpBitwiseXor, "^", plain, [](Bits a, Bits b) { return a ^ b; }},
        {spv::OpLogicalAnd, "&&", plain, [](Bits a, Bits b) { return a & b; }},
        {spv::OpLogicalOr, "||", plain, [](Bits a, Bits b) { return a | b; }},
        {spv::OpLogicalEqual, "==", plain, [](Bits a, Bits b) { return truth(a == b); }},
        {spv::OpLogicalNotEqual, "!=", plain, [](Bits a, Bits b) { return truth(a != b); }},
        {spv::OpIEqual, "==", plain, [](Bits a, Bits b) { return truth(a == b); }},
        {spv::OpINotEqual, "!=", plain, [](Bits a, Bits b) { return truth(a != b); }},
        {spv::OpSLessThan, "<", with_sign, [](Bits a, Bits b) { return truth(as_signed(a) < as_signed(b)); }},
        {spv::OpULessThan, "<u", plain, [](Bits a, Bits b) { return truth(a < b); }},
        {spv::OpSLessThanEqual, "<=", with_sign, [](Bits a, Bits b) { return truth(as_signed(a) <= as_signed(b)); }},
        {spv::OpULessThanEqual, "<=u", plain, [](Bits a, Bits b) { return truth(a <= b); }},
        {spv::OpSGreaterThan, ">", with_sign, [](Bits a, Bits b) { return truth(as_signed(a) > as_signed(b)); }},
        {spv::OpUGreaterThan, ">u", plain, [](Bits a, Bits b) { return truth(a > b); }},
        {spv::OpSGreaterThanEqual, ">=", with_sign, [](Bits a, Bits b) { return truth(as_signed(a) >= as_signed(b)); }},
        {spv::OpUGreaterThanEqual, ">=u", plain, [](Bits a, Bits b) { return truth(a >= b); }},
    }};
    const auto found = std::ranges::find_if(table, [&](const auto& row) { return row.opcode == opcode; });
    return found == table.end() ? nullptr : &*found;
}

/// The same bits as another type of the same width.
Value with_type(Value value, IntegerType type) {
    if (type.width < 32 && type.is_signed != value.type.is_signed && !value.expression.empty())
        value.expression = type.cast(value.expression);
    value.type = type;
    return value;
}

Value apply_binary(const BinaryOperator& operation, IntegerType type, const Value& a, const Value& b) {
    // Adding zero is how glslang converts between signed and unsigned.
    if (operation.opcode == spv::OpIAdd && b.bits == 0 && b.expression.empty()) return with_type(a, type);
    const bool has_sign = operation.operands == Operands::with_sign || operation.operands == Operands::shift_with_sign;
    const auto widened = [&](const Value& value) {
        return has_sign ? as_bits(value.type.with_sign(value.bits)) : value.bits;
    };
    const Bits second = operation.operands >= Operands::shift ? b.bits % a.type.width : widened(b);
    return result_of(type, operation.apply(widened(a), second), concat('(', a.text(), operation.symbol, b.text(), ')'));
}

Value convert(Value from, IntegerType type, bool extends_sign) {
    if (type.width > from.type.width) from = with_type(from, {from.type.width, extends_sign});
    Value result{type, type.cut(extends_sign ? as_bits(from.type.with_sign(from.bits)) : from.bits)};
    if (from.expression.empty()) return result;
    if (type.width == 64) {
        result.expression = IntegerType{64, extends_sign}.cast(from.text());
    } else {
        result.expression = type.width < 32 ? type.cast(from.expression) : from.expression;
        result.is_narrowed = type.width == 32 && from.type.width == 64;
    }
    return result;
}

class Evaluator {
public:
    explicit Evaluator(const ParsedModule& module) : module_(module) {}

    /// The scalar that `path` leads to inside a constant. A scalar stands for each component of a vector.
    Value evaluate(SpirvId id, Path path) {
        const auto* operation = module_.maybe_get<SPIRConstantOp>(id);
        if (operation == nullptr) return leaf(id, path);
        Value result = apply(*operation, path);
        if (result.expression.size() <= max_expression_length) return result;
        throw ModuleError(concat("an array length's expression is longer than ", max_expression_length, " characters"));
    }

private:
    [[nodiscard]] IntegerType integer_type(SpirvId type) const {
        const ValueType value = module_.value_type_of(module_.get_type(type));
        return {8 * value.scalar_bytes, value.kind == ScalarKind::signed_integer};
    }

    [[nodiscard]] std::uint32_t components_of(SpirvId id) const {
        const auto* operation = module_.maybe_get<SPIRConstantOp>(id);
        return module_
            .get_type(operation != nullptr ? operation->basetype : module_.get<SPIRConstant>(id).constant_type)
            .vecsize;
    }

    Value leaf(SpirvId id, Path path) {
        const auto& constant = module_.get<SPIRConstant>(id);
        if (!constant.subconstants.empty()) {
            if (path.empty() || path[0] >= constant.subconstants.size())
                throw ModuleError("an array length indexes past a constant's end");
            return evaluate(constant.subconstants[path[0]], path.subspan(1));
        }
        const std::uint32_t row = path.empty() || constant.vector_size() == 1 ? 0 : path[0];
        if (row >= constant.vector_size()) throw ModuleError("an array length indexes past a constant's end");
        if (const SpirvId part =
                constant.vector_size() == 1 ? SpirvId{0} : SpirvId(constant.specialization_constant_id(0, row)))
            return evaluate(part, {});
        const IntegerType type = integer_type(constant.constant_type);
        const bool is_specializable = module_.has_decoration(id, spv::DecorationSpecId);
        return {type, type.cut(type.width == 64 ? constant.scalar_u64(0, row) : constant.scalar(0, row)),
                is_specializable ? concat('$', module_.get_decoration(id, spv::DecorationSpecId)) : ""};
    }

    /// Those that only move scalars about.
    std::optional<Value> rearrange(spv::Op opcode, std::vector<std::uint32_t> arguments, Path path) {
        if (opcode == spv::OpCompositeExtract) {
            arguments.insert(arguments.end(), path.begin(), path.end());
            return evaluate(arguments.at(0), Path(arguments).subspan(1));
        }
        if (opcode == spv::OpCompositeInsert && arguments.size() > 2) {
            const Path place = Path(arguments).subspan(2);
            const bool is_inserted =
                path.size() >= place.size() && std::equal(place.begin(), place.end(), path.begin());
            return is_inserted ? evaluate(arguments[0], path.subspan(place.size())) : evaluate(arguments[1], path);
        }
        if (opcode == spv::OpVectorShuffle && !path.empty()) {
            const std::uint32_t chosen = arguments.at(std::size_t{2} + path[0]);
            const std::uint32_t in_first = components_of(arguments[0]);
            return evaluate(arguments[chosen < in_first ? 0 : 1],
                            std::array{chosen < in_first ? chosen : chosen - in_first});
        }
        return std::nullopt;
    }

    Value apply(const SPIRConstantOp& operation, Path path) {
        std::vector<std::uint32_t> arguments(operation.arguments.begin(), operation.arguments.end());
        if (operation.opcode == spv::OpVectorShuffle) {
            const Path components = module_.shuffle_of(operation.self);
            arguments.insert(arguments.end(), components.begin(), components.end());
        }
        if (auto moved = rearrange(operation.opcode, arguments, path)) return std::move(*moved);
        const auto operand = [&](std::size_t index) { return evaluate(arguments.at(index), path); };
        if (operation.opcode == spv::OpSelect) {
            const Value condition = evaluate(arguments.at(0), components_of(arguments[0]) == 1 ? Path{} : path);
            const Value yes = operand(1);
            const Value no = operand(2);
            return {yes.type, condition.bits != 0 ? yes.bits : no.bits,
                    concat('(', condition.text(), '?', yes.text(), ':', no.text(), ')')};
        }
        const IntegerType type = integer_type(operation.basetype);
        const Value first = operand(0);
        if (const BinaryOperator* binary = binary_operator(operation.opcode))
            return apply_binary(*binary, type, first, operand(1));
        switch (operation.opcode) {
            case spv::OpSConvert:
            case spv::OpUConvert:
                return convert(first, type, operation.opcode == spv::OpSConvert);
            case spv::OpSNegate:
                return result_of(type, 0 - first.bits, concat("(-", first.text(), ')'));
            case spv::OpNot:
                return result_of(type, ~first.bits, concat("(~", first.text(), ')'));
            case spv::OpLogicalNot:
                return result_of(type, truth(first.bits == 0), concat("(!", first.text(), ')'));
            default:
                throw ModuleError(concat("an array length or workgroup size uses SPIR-V opcode ",
                                         static_cast<int>(operation.opcode), ", which cannot be evaluated"));
        }
    }

    const ParsedModule& module_;
};

}  // namespace

SpecValue evaluate(const ParsedModule& module, SpirvId id, std::optional<std::uint32_t> component) {
    Value value = Evaluator(module).evaluate(id, component ? Path(&*component, 1) : Path{});
    const Bits bits =
        value.type.is_signed && value.type.width < 32 ? as_bits(value.type.with_sign(value.bits)) : value.bits;
    if (value.type.width == 64 && bits >> 32 != 0)
        throw ModuleError(concat("the array length ", value.text(), " does not fit in 32 bits"));
    return {static_cast<std::uint32_t>(bits), std::move(value.expression)};
}

}  // namespace shaderc_cook
