// What the parts of reflection share. All of it throws ModuleError or SPIRV-Cross's CompilerError.
#pragma once

#include <map>
#include <string>
#include <unordered_map>
#include <vector>

#include <spirv_cross.hpp>

#include "compiler/instructions.hpp"
#include "compiler/pointer_steps.hpp"
#include "runtime/value_type.hpp"
#include "shaderc_cook/sidecar.hpp"

namespace shaderc_cook {

using SpirvId = std::uint32_t;

/// Nesting and member counts multiply, so a short source can describe a huge interface.
inline constexpr std::size_t max_struct_depth = 64;
inline constexpr std::size_t max_reflected_members = 250'000;

/// Opens the parts of SPIRV-Cross that it keeps for its own back ends.
class ParsedModule : public spirv_cross::Compiler {
public:
    /// `module` must outlive this. Refuses, by name, what a sidecar cannot describe and SPIRV-Cross might pass over.
    explicit ParsedModule(const Words& module);

    using Compiler::get;
    using Compiler::get_entry_point;
    using Compiler::maybe_get;

    [[nodiscard]] const spirv_cross::ParsedIR& parsed() const { return ir; }

    /// Empty in a stripped module; never one of SPIRV-Cross's made-up names.
    [[nodiscard]] std::string name_of_id(SpirvId id) const;
    [[nodiscard]] std::string name_of_member(SpirvId type, std::uint32_t index) const {
        return checked_name(get_member_name(type, index));
    }

    /// SPIRV-Cross copies a base type's fields into arrays of it and pointers to it, so only the parent can tell.
    [[nodiscard]] bool is_array_type(SpirvId id) const {
        const spirv_cross::SPIRType& type = get_type(id);
        return !type.array.empty() && type.array.size() > get_type(type.parent_type).array.size();
    }

    /// Throws unless it is a number, vector or matrix that GLSL can spell.
    [[nodiscard]] ValueType value_type_of(const spirv_cross::SPIRType& type) const;

    /// The components that a constant `OpVectorShuffle` chooses.
    [[nodiscard]] std::span<const std::uint32_t> shuffle_of(SpirvId id) const { return shuffles_.at(id); }

    [[nodiscard]] const Words& words() const { return words_; }

    static std::string checked_name(std::string_view name);

private:
    const Words& words_;
    std::unordered_map<SpirvId, std::string_view> names_;
    std::unordered_map<SpirvId, std::span<const std::uint32_t>> shuffles_;
    std::unordered_map<SpirvId, ScalarKind>
        float_encodings_;  ///< Of the scalar, vector and matrix types that have one.
};

/// `built_in` decorates something in the module, which may or may not use it.
bool declares(const Words& module, spv::BuiltIn built_in);

/// An integer that specialization constants may set.
struct SpecValue {
    std::uint32_t value = 0;   ///< With every constant at its default.
    std::string expression{};  ///< Empty if it is fixed.
};

/// A scalar constant, or one component of a vector. Refuses a value past 32 bits.
SpecValue evaluate(const ParsedModule& module, SpirvId id, std::optional<std::uint32_t> component = {});
void reflect_constants(const ParsedModule& module, Reflection& reflection);

/// An array type taken apart. A non-array has no levels and is its own element.
struct ArrayLevels {
    SpirvId element = 0;
    ArrayShape shape{};
    std::vector<SpirvId> levels{};  ///< The array types, outermost first.
    std::uint32_t count = 1;
};

ArrayLevels array_levels(const ParsedModule& module, SpirvId type);

/// Appends the variable, member by member, unless it is a built-in. Returns the locations that it takes if it is a
/// block or struct.
LocationGroup reflect_variable(const ParsedModule& module, const spirv_cross::SPIRVariable& variable,
                               Reflection& reflection);

/// For the module's current entry point, without its blocks. A built-in that `shipped` has lost is not used.
Linkage reflect_linkage(ParsedModule& module, const Words& shipped, Stage stage);

/// Reads blocks, and collects the pointees that they lead to.
class LayoutReader {
public:
    LayoutReader(const ParsedModule& module, const PointerSteps& steps) : module_(module), steps_(steps) {}

    /// Each member's `access` is its own. Refuses members that overlap.
    BufferLayout block(SpirvId type);

    /// For data with no layout of its own, under the scalar rules.
    Member packed_value(SpirvId type, std::string name);

    /// Those reached so far, and those that the code reaches through a cast.
    std::vector<BufferLayout> pointees();

private:
    enum class Placement : std::uint8_t { declared, packed };

    std::vector<Member> members(SpirvId type, Placement placement, const std::string& path, std::size_t depth);
    void describe(Member& member, SpirvId type, Placement placement, const std::string& path, std::size_t depth);
    std::string pointee_name(SpirvId pointer);

    const ParsedModule& module_;
    const PointerSteps& steps_;

    /// One type can be pointed to with several strides.
    using Pointee = std::pair<SpirvId, std::uint32_t>;
    std::map<Pointee, std::string> pointee_names_;
    std::vector<Pointee> pointee_queue_;
    std::size_t member_count_ = 0;
};

Access access_of(const spirv_cross::Bitset& decorations);

}  // namespace shaderc_cook
