// What the header says of one stage or program, line by line, so that what several have in common can be worked out.
#pragma once

#include <span>

#include "codegen/cpp_text.hpp"
#include "codegen/struct_types.hpp"
#include "shaderc_cook/program.hpp"

namespace shaderc_cook {

struct Declaration {
    std::string_view group{};  ///< An inner namespace, such as "bindings"; empty for none.
    std::string name{};
    std::string text{};
    bool is_type = false;
};

struct Declarations {
    std::uint64_t stable_hash = 0;
    std::uint64_t cpp_hash = 0;
    std::vector<Declaration> lines{};
    std::vector<SpecConstant> constants{};
};

/// Defines the stage's structs too.
Declarations declarations_of(const Reflection& stage, StructTypes& structs, const std::string& types);

/// `stages` are those of `program.modules`, and `declared` what the function above gave for each.
Declarations declarations_of(const Program& program, std::span<const Reflection* const> stages,
                             std::span<const Declarations* const> declared, const std::string& types);

/// Each name on which all that have it agree. `own`, if there is one, has the last word, except on constants: a struct
/// of them would force its defaults on the others.
Declarations common_to(std::span<const Declarations* const> all, const Declarations* own = nullptr);

/// `scope` gets the names at its top.
std::string cpp_text_of(const Declarations& declarations, const std::string& types, NameScope& scope);

}  // namespace shaderc_cook
