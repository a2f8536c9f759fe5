#include "codegen/spec_constants.hpp"

#include <cmath>

#include "codegen/cpp_text.hpp"
#include "codegen/struct_types.hpp"
#include "runtime/json_writer.hpp"
#include "runtime/members.hpp"

namespace shaderc_cook {
namespace {

/// The bits of a float of 16 bits or fewer. The value came from those bits, so nothing is rounded.
std::uint32_t small_float_bits(const ConstantValue& value, const ValueType& type) {
    const int exponent_bits = type.kind == ScalarKind::bfloat ? 8 : type.kind == ScalarKind::float_e4m3 ? 4 : 5;
    const int mantissa_bits = 8 * static_cast<int>(type.scalar_bytes) - 1 - exponent_bits;
    const std::uint32_t sign = 1U << (exponent_bits + mantissa_bits);
    if (const auto* text = std::get_if<std::string>(&value)) {
        const std::uint32_t infinity = sign - (1U << mantissa_bits);
        if (*text == "nan") return sign - 1;
        return (text->starts_with('-') ? sign : 0) | (text->ends_with("inf") ? infinity : 0);
    }
    const double number = std::get<double>(value);
    if (number == 0) return 0;
    const int least_exponent = 2 - (1 << (exponent_bits - 1));
    const int exponent = std::max(std::ilogb(number), least_exponent);
    // A normal number's leading one carries into the exponent field.
    const auto mantissa = static_cast<std::uint32_t>(std::ldexp(std::abs(number), mantissa_bits - exponent));
    return (number < 0 ? sign : 0) |
           ((static_cast<std::uint32_t>(exponent - least_exponent) << mantissa_bits) + mantissa);
}

std::string literal_for(const ConstantValue& value, const ValueType& type) {
    if (const auto* flag = std::get_if<bool>(&value)) return *flag ? "1" : "0";
    const auto* text = std::get_if<std::string>(&value);
    std::string digits = text != nullptr ? *text : json_text(value);
    if (type.kind == ScalarKind::unsigned_integer) return digits + 'U';
    if (type.kind == ScalarKind::signed_integer)
        return digits == "-9223372036854775808" ? "-9223372036854775807 - 1" : digits;
    if (type.scalar_bytes < 4) return concat('{', small_float_bits(value, type), '}');

    const std::string limits = concat("::std::numeric_limits<", spelling_of(type), ">::");
    if (digits == "nan") return limits + "quiet_NaN()";
    if (digits.ends_with("inf")) return concat(digits.starts_with('-') ? "-" : "", limits, "infinity()");
    return concat(digits, digits.find_first_of(".e") == std::string::npos ? ".0" : "",
                  type.scalar_bytes == 4 ? "F" : "");
}

}  // namespace

std::vector<SpecConstant> named_constants(const Reflection& stage) {
    std::vector<SpecConstant> constants = stage.spec_constants;
    for (SpecConstant& constant : constants) {
        for (std::size_t axis = 0; axis < std::min<std::size_t>(stage.workgroup_size_spec.size(), 3); ++axis) {
            if (constant.name.empty() && stage.workgroup_size_spec[axis] == concat('$', constant.id))
                constant.name = concat("workgroup_size_", "xyz"[axis]);
        }
        if (constant.name.empty()) constant.name = concat("id_", constant.id);
    }
    return constants;
}

std::vector<SpecConstant> agreed_constants(std::vector<SpecConstant> constants) {
    std::map<std::uint32_t, std::optional<SpecConstant>> by_id;
    for (SpecConstant& constant : constants) {
        if (const auto [known, is_new] = by_id.try_emplace(constant.id, constant); known->second != constant)
            known->second.reset();
    }
    constants.clear();
    for (auto& [id, constant] : by_id) {
        if (constant) constants.push_back(std::move(*constant));
    }
    return constants;
}

std::string constants_struct(const std::string& name, std::span<const SpecConstant> constants,
                             const std::string& types) {
    NameScope scope;
    scope.take("map_entries");
    scope.take(name);
    for (const SpecConstant& constant : constants) scope.reserve(constant.name);
    std::string members;
    std::vector<std::string> entries;
    std::uint32_t end = 0;
    for (const SpecConstant& constant : constants) {
        const ValueType type = parse_value_type(constant.type).value();
        const std::uint32_t offset = round_up(end, type.scalar_bytes);
        if (offset > end)
            append(members, "    ::std::uint8_t ", scope.make_up(concat("padding", end)), '[', offset - end, "]{};\n");
        append(members, "    ", scalar_type_name(type, types), ' ', scope.take(constant.name), " = ",
               literal_for(constant.default_value, type), ";\n");
        entries.push_back(concat('{', constant.id, ", ", offset, ", ", type.scalar_bytes, '}'));
        end = offset + type.scalar_bytes;
    }
    return concat("struct ", name, " {\n", members, "    static constexpr ::std::array<", types, "support::MapEntry, ",
                  entries.size(), "> map_entries{{", join(entries, ", "), "}};\n};\n");
}

}  // namespace shaderc_cook
