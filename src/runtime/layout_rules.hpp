// What Vulkan forbids in a layout, and whether the engine's layout can stand in for the shaders'.
// The errors have only a message.
#pragma once

#include "shaderc_cook/program.hpp"

namespace shaderc_cook {

Diagnostic binding_error(std::uint32_t set, const Binding& binding, std::string_view problem);

/// The set's flags, with those that its bindings imply.
std::vector<SetFlag> effective_flags(const SetLayout& set);

/// The bindings are sorted. A count may still be 0.
Result<void> check_set(const SetLayout& set);

/// The rules that concern several sets.
Result<void> check_sets_together(const PipelineLayout& layout);

/// If one set lives in a descriptor buffer, all must that have bindings. It holds only once every set has its flags.
Result<void> check_descriptor_buffers(const PipelineLayout& layout);

bool uses_descriptor_buffers(const PipelineLayout& layout);

/// Rehashes a program whose layout was changed, and applies all those rules.
Result<Program> with_checked_layout(Program program);

/// `program`, if there is one, supplies the resources' names and least lengths.
Result<void> check_serves(const SetLayout& offered, const SetLayout& needed, const Program* program = nullptr);

}  // namespace shaderc_cook
