// Whether two declarations of one block describe the same memory.
#pragma once

#include "shaderc_cook/reflection.hpp"
#include "shaderc_cook/result.hpp"

namespace shaderc_cook {

/// Either may leave members out, at any depth. It is an error if one name has two offsets, or if the same bytes have
/// two types. It is a warning if they only have two names, or an array has two lengths. The message names the innermost
/// members that differ, starting from `name_a` and `name_b`. Empty if there is nothing to say.
std::optional<Diagnostic> compare_blocks(const std::string& name_a, const BufferLayout& a, const std::string& name_b,
                                         const BufferLayout& b);

}  // namespace shaderc_cook
