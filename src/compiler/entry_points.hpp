// What a module offers, read from its first bytes alone.
#pragma once

#include "shaderc_cook/reflection.hpp"

namespace shaderc_cook {

struct EntryPoint {
    std::string name{};
    Stage stage = Stage::vertex;
};

/// For a `SpvExecutionModel`. Throws ModuleError if Vulkan has no such stage.
Stage stage_of_model(std::uint32_t model);

/// In the module's order. Absent if `head` is damaged, or ends before the list does.
std::optional<std::vector<EntryPoint>> entry_points_in(std::string_view head);

}  // namespace shaderc_cook
