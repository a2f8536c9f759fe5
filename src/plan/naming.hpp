// The names that a manifest gives to modules, variants and programs.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "plan/settings.hpp"
#include "runtime/name_parts.hpp"

namespace shaderc_cook {

/// For a variant's or program's name.
Result<void> check_plain_name(std::string_view name);

/// For a key of "programs". One that has "each" is a template.
Result<void> check_program_name(std::string_view name, bool is_template);

/// Fills in such a template. `source_name` is as below, and the error has only a message.
Result<std::string> program_name(std::string_view name_template, std::string_view source_name);

/// For a manifest's "name".
Result<void> check_name_template(std::string_view name_template);

/// The module's path from the output folder. `source_name` is such a path too, without ".glsl". Whatever the template
/// leaves out of the variant and the choices is added before ".spv", so that permutations stay apart.
/// The error has only a message.
Result<std::string> module_name(std::string_view source_name, const Family& family, std::size_t permutation);

}  // namespace shaderc_cook
