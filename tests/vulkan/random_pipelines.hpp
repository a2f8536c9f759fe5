// Seeded graphics pipelines in GLSL. Each is legal until one change is made to it, which may or may not break it.
#pragma once

#include <map>
#include <random>
#include <string>

#include "shaderc_cook/fields.hpp"

namespace shaderc_cook::test {

enum class Change : std::uint8_t {
    none,
    unread_output,
    other_interpolation,
    wider_output,
    renamed_member,
    loose_inputs,
    shorter_block,
    other_per_vertex,
    payload_without_task,
    missing_output,
    narrower_output,
    other_scalar_type,
    other_bit_width,
    other_component,
    longer_array,
    shorter_array,
    matrix_as_columns,
    scalar_from_vector,
    patch_on_one_side,
    other_primitive,
    unwritten_primitive_id,
    no_control_stage,
    other_payload,
    other_descriptor_type,
    moved_member,
};

struct RandomPipeline {
    Change change = Change::none;
    std::map<std::string, std::string> sources{};  ///< By file extension.
};

/// About half of them are broken.
RandomPipeline random_pipeline(std::mt19937& random, bool may_use_mesh_shaders);

}  // namespace shaderc_cook::test

template <>
inline constexpr auto shaderc_cook::enum_names<shaderc_cook::test::Change> =
    name_list("none", "unread_output", "other_interpolation", "wider_output", "renamed_member", "loose_inputs",
              "shorter_block", "other_per_vertex", "payload_without_task", "missing_output", "narrower_output",
              "other_scalar_type", "other_bit_width", "other_component", "longer_array", "shorter_array",
              "matrix_as_columns", "scalar_from_vector", "patch_on_one_side", "other_primitive",
              "unwritten_primitive_id", "no_control_stage", "other_payload", "other_descriptor_type", "moved_member");
