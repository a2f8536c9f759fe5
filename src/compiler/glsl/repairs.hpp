// Faults in the modules that some versions of glslang emit, and that the validator passes.
#pragma once

#include "compiler/instructions.hpp"

namespace shaderc_cook {

/// glslang 12 leaves the task payload out of each `EmitMeshTasksEXT` that comes before the payload's first use.
Words with_task_payload_sent(const Words& module);

}  // namespace shaderc_cook
