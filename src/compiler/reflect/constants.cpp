// Specialization constants, and the workgroup size.
#include <array>
#include <charconv>
#include <cmath>

#include "compiler/reflect/parsed_module.hpp"
#include "runtime/json_tree.hpp"

namespace shaderc_cook {
namespace {

using spirv_cross::SPIRConstant;

ConstantValue floating_value(double value) {
    if (std::isnan(value)) return "nan";
    if (std::isinf(value)) return value < 0 ? "-inf" : "inf";
    if (value == 0 && std::signbit(value)) return "-0";
    return value;
}

/// 0.1f becomes 0.1, not 0.10000000149011612. Narrowing gives the same float back.
double shortest_double(float value) {
    std::array<char, 32> digits{};
    // Apple's library has no from_chars for doubles, and strtod follows the locale. JSON cannot hold an infinity.
    const auto parsed = JsonDocument::parse(
        std::string(digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), value).ptr), {});
    return parsed && value != 0 ? parsed->root().number : value;
}

/// A float with a sign bit, in IEEE's manner. E4M3 alone has no infinity, and only one NaN of each sign.
double small_float(std::uint32_t bits, int exponent_bits, int fraction_bits) {
    const std::uint32_t fraction_mask = (1U << fraction_bits) - 1;
    const std::uint32_t exponent_mask = (1U << exponent_bits) - 1;
    const std::uint32_t fraction = bits & fraction_mask;
    const std::uint32_t exponent = bits >> fraction_bits & exponent_mask;
    const int scale = static_cast<int>(std::max(exponent, 1U)) - static_cast<int>(exponent_mask / 2) - fraction_bits;
    double magnitude = std::ldexp(exponent == 0 ? fraction : fraction + fraction_mask + 1, scale);
    if (exponent == exponent_mask && (exponent_bits != 4 || fraction == fraction_mask))
        magnitude = fraction == 0 ? INFINITY : NAN;
    return (bits >> (exponent_bits + fraction_bits) & 1) == 0 ? magnitude : -magnitude;
}

ConstantValue default_of(const SPIRConstant& constant, const ValueType& type) {
    if (type.kind == ScalarKind::boolean) return constant.scalar() != 0;
    if (type.kind == ScalarKind::bfloat) return floating_value(small_float(constant.scalar(), 8, 7));
    if (type.kind == ScalarKind::float_e4m3) return floating_value(small_float(constant.scalar(), 4, 3));
    if (type.kind == ScalarKind::float_e5m2) return floating_value(small_float(constant.scalar(), 5, 2));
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
        if (size.constant != 0) extent = evaluate(module, size.constant, axis);  // The built-in takes precedence.
        values.at(axis) = extent.value;
        if (extent.expression.empty()) continue;
        reflection.workgroup_size_spec.resize(3);
        reflection.workgroup_size_spec[axis] = extent.expression;
    }
}

}  // namespace

void reflect_constants(const ParsedModule& module, Reflection& reflection) {
    if (reflection.stage >= Stage::compute && reflection.stage <= Stage::mesh)
        reflect_workgroup_size(module, reflection);

    // A named constant and a workgroup size may share an id. The choice must not depend on the order of declarations.
    std::map<std::uint32_t, SpecConstant> by_id;
    for (const spirv_cross::SpecializationConstant& declared : module.get_specialization_constants()) {
        const SPIRConstant& constant = module.get<SPIRConstant>(declared.id);
        const ValueType type = module.value_type_of(module.get_type(constant.constant_type));
        const SpecConstant found{module.name_of_id(declared.id), declared.constant_id, spelling_of(type),
                                 default_of(constant, type)};
        SpecConstant& kept = by_id.try_emplace(found.id, found).first->second;
        if (!found.name.empty() && (kept.name.empty() || found.name < kept.name)) kept = found;
    }
    for (auto& [id, constant] : by_id) reflection.spec_constants.push_back(std::move(constant));
}

}  // namespace shaderc_cook
