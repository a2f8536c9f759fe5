// What the parts of reflection share. All of it throws ModuleError or SPIRV-Cross's CompilerError.
#pragma once

#include <map>
#include <string>
#include <unordered_map>
#include <vector>

#include <spirv_cross.hpp>

#include "compiler/instructions.hpp"
#include "runtime/value_type.hpp"
#include "shaderc_cook/reflection.hpp"

namespace shaderc_cook {

using SpirvId = std::uint32_t;

/// Nesting and member counts multiply, so a short source can describe a huge interface.
inline constexpr std::size_t max_struct_depth = 64;
inline constexpr std::size_t max_reflected_members = 250'000;

/// Opens the parts of SPIRV-Cross that it keeps for its own back ends.
class ParsedModule : public spirv_cross::Compiler {
public:
    /// `module` must outlive this.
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

    static std::string checked_name(std::string_view name);

private:
    std::unordered_map<SpirvId, std::string_view> names_;
};

/// An integer that specialization constants may set.
struct SpecValue {
    std::uint32_t value = 0;   ///< With every constant at its default.
    std::string expression{};  ///< Empty if it is fixed.
};

SpecValue evaluate(const ParsedModule& module, SpirvId id);
void reflect_constants(const ParsedModule& module, Reflection& reflection);

/// An array type taken apart. A non-array has no levels and is its own element.
struct ArrayLevels {
    SpirvId element = 0;
    ArrayShape shape{};
    std::vector<SpirvId> levels{};  ///< The array types, outermost first.
    std::uint32_t count = 1;
};

ArrayLevels array_levels(const ParsedModule& module, SpirvId type);
ValueType value_type_of(const spirv_cross::SPIRType& type);

/// Appends the variable, member by member, unless it is a built-in.
void reflect_variable(const ParsedModule& module, const spirv_cross::SPIRVariable& variable, Reflection& reflection);

/// Reads blocks, and collects the pointees that they lead to.
class LayoutReader {
public:
    explicit LayoutReader(const ParsedModule& module) : module_(module) {}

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
    std::string pointee_name(SpirvId type);

    const ParsedModule& module_;
    std::map<SpirvId, std::string> pointee_names_;
    std::vector<SpirvId> pointee_queue_;
    std::size_t member_count_ = 0;
};

Access access_of(const spirv_cross::Bitset& decorations);

}  // namespace shaderc_cook
