// Whether C++ that was compiled against one interface still suits another. The generated header has each `cpp_hash`.
//
//     if (shaderc_cook::cpp_hash(reloaded) != shaders::programs::lit::cpp_hash) refuse_hot_reload();
//
// It covers what the engine's code counts on: where bindings, members and attributes lie, their types, the members'
// names, the ids of constants and the workgroup size. It leaves out most other names, access, the defaults of
// constants, and what stages hand to each other. docs/hashing.md has the exact list.
#pragma once

#include <span>

#include "shaderc_cook/pack.hpp"

namespace shaderc_cook {

std::uint64_t cpp_hash(const Reflection& stage);

/// `stages` are those of `program.modules`, in that order.
std::uint64_t cpp_hash(const Program& program, std::span<const Reflection* const> stages);

std::uint64_t cpp_hash(const StoredProgram& stored);

}  // namespace shaderc_cook
