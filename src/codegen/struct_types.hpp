// C++ structs that lie in memory exactly as GLSL blocks do.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "codegen/cpp_text.hpp"
#include "codegen/options.hpp"
#include "codegen/struct_sizes.hpp"
#include "runtime/value_type.hpp"
#include "shaderc_cook/reflection.hpp"

namespace shaderc_cook {

/// `types` is the namespace of the header's types, with its final "::".
std::string scalar_type_name(const ValueType& type, const std::string& types);

/// A struct or block that one stage uses, under its GLSL name.
struct NamedType {
    std::string glsl_name{};
    std::string block{};  ///< The block that it was found in.
    std::string cpp_name{};
    std::uint64_t identity = 0;  ///< Equal for twins.
    bool is_exact = false;       ///< The engine counts on its `sizeof`.
};

/// Defines each distinct struct once, under a name that ends in a hash of its layout and size.
///
/// Where a struct's common size does not suit a place, that place gets a twin: the same members with other padding
/// after them. Twins convert to each other.
class StructTypes {
public:
    /// It takes two passes. The first has no `sizes`, and is only good for the `needs` that the second is given.
    StructTypes(const CodegenOptions& options, const StructSizes* sizes);

    [[nodiscard]] const StructSizes& needs() const { return needs_; }

    /// Defines the block and the structs in it, and appends their names to `named`, the block's last.
    void add_block(const BufferLayout& block, BlockKind kind, std::vector<NamedType>& named);

    /// The contents of the `types` namespace: aliases for the user's types, and all the rest.
    [[nodiscard]] std::string mapped_types() const;
    [[nodiscard]] std::string definitions() const;

    /// By GLSL name, each type that stages know under that name.
    [[nodiscard]] const std::map<std::string, std::set<std::string>>& names() const { return names_; }

private:
    struct CppType {
        std::string name;
        std::uint32_t size;
        std::uint32_t alignment;
        std::string extents{};             ///< "[3][4]"
        std::uint32_t most_alignment = 0;  ///< What it may need if the user's types are over-aligned; 0 if it has none.
    };

    struct Place {
        const BufferLayout& block;
        BlockKind kind;
        std::vector<NamedType>& named;
        std::uint32_t alignment = 0;  ///< What the member at hand can count on.
    };

    struct Definition {
        std::string name;
        std::uint64_t identity;
        std::string members;
        std::string assertions;
        bool is_packed;
    };

    CppType struct_type(const std::string& name, const std::vector<Member>& members, const SizeNeed& need,
                        const Place& place);
    CppType define(const std::string& name, const std::vector<Member>& members, std::uint64_t identity,
                   std::uint32_t size, const Place& place);
    CppType member_type(const Member& member, std::uint32_t room, std::size_t first_level, const Place& place);
    CppType element_type(const Member& member, std::uint32_t room, const Place& place);
    CppType value_type(const ValueType& type);
    CppType matrix_type(const ValueType& type, const Member& member, std::uint32_t alignment);
    [[nodiscard]] CppType padded(CppType type, std::uint32_t stride) const;
    [[nodiscard]] CppType fitted(CppType type, std::uint32_t alignment) const;
    std::optional<CppType> mapped(const std::string& glsl, std::uint32_t size, std::uint32_t alignment);

    std::string outer_prefix_;
    std::string prefix_;  ///< "::shaders::types::"
    std::map<std::string, std::string> mappings_;
    std::map<std::string, std::string> mapping_checks_;
    std::map<std::string, CppType> defined_;
    std::map<std::pair<std::uint64_t, std::uint32_t>, std::string> by_identity_and_size_;
    std::map<std::string, std::set<std::string>> names_;
    std::vector<Definition> definitions_;
    const StructSizes* sizes_;
    StructSizes needs_;
};

}  // namespace shaderc_cook
