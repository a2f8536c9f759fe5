#include "compiler/pointer_steps.hpp"

#include <algorithm>
#include <array>
#include <optional>
#include <unordered_map>

#include <spirv.hpp>

#include "runtime/strings.hpp"
#include "shaderc_cook/stable_hash.hpp"

namespace shaderc_cook {
namespace {

std::string key_for(std::uint32_t pointee, std::string_view name) {
    return name.empty() ? '%' + std::to_string(pointee) : std::string(name);
}

/// Only this extension gives references arithmetic. A stripped module no longer says so, and its capability must do.
bool may_step(const Words& module) {
    bool has_pointers = false;
    bool names_extensions = false;
    bool has_arithmetic = false;
    for_each_instruction(module, [&](const Instruction& instruction) {
        if (instruction.opcode == spv::OpCapability && instruction.words.size() > 1)
            has_pointers |= instruction.words[1] == spv::CapabilityPhysicalStorageBufferAddresses;
        if (instruction.opcode == spv::OpSourceExtension) {
            names_extensions = true;
            has_arithmetic |= instruction.string_at(1) == "GL_EXT_buffer_reference2";
        }
        return instruction.opcode == spv::OpCapability || (has_pointers && instruction.opcode != spv::OpFunction);
    });
    constexpr std::array<std::uint32_t, 2> glslang_and_glslc{8, 13};
    return has_pointers && (has_arithmetic || !names_extensions) &&
           std::ranges::contains(glslang_and_glslc, module[2] >> 16);
}

/// The instructions that pointer arithmetic is made of, by their results.
class Arithmetic {
public:
    void add(const Instruction& instruction) {
        const auto words = instruction.words;
        switch (instruction.opcode) {
            case spv::OpName:
                if (words.size() > 2) names_[words[1]] = instruction.string_at(2);
                break;
            case spv::OpTypeRuntimeArray:
                if (words.size() > 1) unsized_.insert(words[1]);
                break;
            case spv::OpTypeStruct:
                if (words.size() > 2 && unsized_.contains(words.back())) unsized_.insert(words[1]);
                break;
            case spv::OpTypePointer:
                if (words.size() > 3 && words[2] == spv::StorageClassPhysicalStorageBuffer)
                    pointees_[words[1]] = words[3];
                break;
            case spv::OpBitcast:
            case spv::OpConstant:
            case spv::OpConvertPtrToU:
            case spv::OpIAdd:
            case spv::OpISub:
            case spv::OpIMul:
                if (words.size() > 3) values_.insert_or_assign(words[2], instruction);
                break;
            case spv::OpSpecConstantOp:  // With the operation taken out, it has the operation's own form.
                if (words.size() > 4) values_.insert_or_assign(words[2], Instruction{words[3], words.subspan(1)});
                break;
            default:
                break;
        }
        // Whatever yields a pointer has the pointer's type as its first operand.
        if (words.size() > 2 && pointees_.contains(words[1]) && instruction.opcode != spv::OpTypePointer)
            pointers_[words[2]] = words[1];
    }

    [[nodiscard]] std::string_view name_of(std::uint32_t id) const { return names_.contains(id) ? names_.at(id) : ""; }

    /// The operands of the instruction that gives `id`, past changes of sign. Empty unless it has this opcode.
    [[nodiscard]] std::span<const std::uint32_t> operands(std::uint32_t id, spv::Op opcode) const {
        for (int casts = 0; casts < 4 && values_.contains(id); ++casts) {
            const Instruction& value = values_.at(id);
            if (value.opcode == opcode) return value.words.subspan(3);
            const bool adds_zero =
                value.opcode == spv::OpIAdd && value.words.size() > 4 && plain_constant(value.words[4]) == 0;
            if (value.opcode != spv::OpBitcast && !adds_zero) break;
            id = value.words[3];
        }
        return {};
    }

    /// The magnitude of a 64-bit constant.
    [[nodiscard]] std::optional<std::uint64_t> constant(std::uint32_t id) const {
        const auto halves = operands(id, spv::OpConstant);
        if (halves.size() != 2) return std::nullopt;
        const std::uint64_t bits = std::uint64_t{halves[1]} << 32 | halves[0];
        return bits >> 63 == 0 ? bits : 0 - bits;
    }

    /// The key of what an integer points to, if it is a converted pointer.
    [[nodiscard]] std::optional<std::string> pointee_behind(std::uint32_t integer) const {
        const auto pointer = operands(integer, spv::OpConvertPtrToU);
        if (pointer.empty() || !pointers_.contains(pointer[0])) return std::nullopt;
        return pointee_of_type(pointers_.at(pointer[0]));
    }

    [[nodiscard]] std::optional<std::string> pointee_of_type(std::uint32_t type) const {
        if (!pointees_.contains(type) || unsized_.contains(pointees_.at(type))) return std::nullopt;
        return key_for(pointees_.at(type), name_of(pointees_.at(type)));
    }

private:
    [[nodiscard]] std::optional<std::uint32_t> plain_constant(std::uint32_t id) const {
        const auto value = values_.find(id);
        if (value == values_.end() || value->second.opcode != spv::OpConstant) return std::nullopt;
        return value->second.words[3] | value->second.words.back();
    }

    std::unordered_map<std::uint32_t, std::string_view> names_;
    std::unordered_map<std::uint32_t, std::uint32_t> pointees_;  ///< By pointer type.
    std::unordered_map<std::uint32_t, std::uint32_t> pointers_;  ///< Their types, by value.
    std::unordered_map<std::uint32_t, Instruction> values_;
    std::set<std::uint32_t> unsized_;  ///< Types that end in a runtime-sized array, which nothing can step over.
};

}  // namespace

PointerSteps::PointerSteps(const Words& module, std::string_view functions) {
    if (!may_step(module)) return;
    Arithmetic arithmetic;
    const auto note_distance = [&](const std::string& pointee, std::uint32_t distance) {
        Steps& steps = steps_[pointee];
        const auto product = arithmetic.operands(distance, spv::OpIMul);
        if (const auto factor = product.size() == 2 ? arithmetic.constant(product[1]) : std::nullopt) {
            steps.factors.insert(*factor);
        } else if (const auto fixed = arithmetic.constant(distance)) {
            steps.fixed.insert(*fixed);
        }
    };
    // `p + i`, `i + p` and `p - i` come back to the pointer type that they left.
    const auto note_step = [&](const std::optional<std::string>& pointee, std::uint32_t address) {
        auto terms = arithmetic.operands(address, spv::OpIAdd);
        if (terms.empty()) terms = arithmetic.operands(address, spv::OpISub);
        for (std::size_t side = 0; pointee && terms.size() == 2 && side < 2; ++side) {
            if (arithmetic.pointee_behind(terms[side]) == pointee) note_distance(*pointee, terms[1 - side]);
        }
    };
    // `p - q` divides by the stride.
    const auto note_difference = [&](std::uint32_t dividend, std::uint32_t divisor) {
        const auto terms = arithmetic.operands(dividend, spv::OpISub);
        const auto pointee = terms.size() == 2 ? arithmetic.pointee_behind(terms[0]) : std::nullopt;
        const auto factor = arithmetic.constant(divisor);
        if (pointee && factor && pointee == arithmetic.pointee_behind(terms[1]))
            steps_[*pointee].factors.insert(*factor);
    };
    bool is_wanted = false;
    for_each_instruction(module, [&](const Instruction& instruction) {
        arithmetic.add(instruction);
        const auto words = instruction.words;
        if (instruction.opcode == spv::OpFunction && words.size() > 2)
            is_wanted = arithmetic.name_of(words[2]).starts_with(functions);
        if (is_wanted && instruction.opcode == spv::OpConvertUToPtr && words.size() > 3)
            note_step(arithmetic.pointee_of_type(words[1]), words[3]);
        if (is_wanted && instruction.opcode == spv::OpSDiv && words.size() > 4) note_difference(words[3], words[4]);
        return true;
    });
}

std::set<std::string> PointerSteps::moved() const {
    std::set<std::string> names;
    for (const auto& [name, steps] : steps_) names.insert(name);
    return names;
}

void PointerSteps::confirm_by(const PointerSteps& probe) {
    for (auto& [name, steps] : steps_) {
        const std::uint64_t stride = probe.stride_of(0, name);
        // Arithmetic that the author wrote on addresses may have nothing to do with the stride.
        const auto is_whole_steps = [&](std::uint64_t distance) { return distance % stride == 0; };
        const bool steps_by_it =
            stride != 0 && (steps.factors.contains(stride) || std::ranges::any_of(steps.fixed, is_whole_steps));
        steps = steps_by_it ? Steps{{stride}, {}} : Steps{};
    }
}

std::uint32_t PointerSteps::stride_of(std::uint32_t pointee, const std::string& name) const {
    const auto found = steps_.find(key_for(pointee, name));
    if (found == steps_.end() || found->second.factors.size() != 1) return 0;
    const std::uint64_t stride = *found->second.factors.begin();
    return stride >> 32 == 0 ? static_cast<std::uint32_t>(stride) : 0;
}

std::string PointerSteps::as_bytes() const {
    std::string bytes;
    for (const auto& [name, steps] : steps_)
        append(bytes, encoded(name), encoded(std::vector(steps.factors.begin(), steps.factors.end())));
    return bytes;
}

}  // namespace shaderc_cook
