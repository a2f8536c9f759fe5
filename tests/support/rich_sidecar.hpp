// A stage's reflection in which every list has entries and every optional is set, so tests can reach every field.
#pragma once

#include "shaderc_cook/sidecar.hpp"

namespace shaderc_cook::test {

inline Reflection rich_reflection() {
    const Member color{"color", "vec4", 0, 16};
    const Member power{"power", "float", 16, 4};
    const Member lights{"lights", "struct",           64,      192,           6, 96, 0, {{2, 3}, {"", "$1"}}, {96, 32},
                        false,    Access::read_write, "Light", {color, power}};
    const BufferLayout scene{"Scene", 256, {{"view", "mat4", 0, 64, 1, 0, 16}, lights}};
    const BufferLayout draw{"Draw", 20, {color, power}};
    const Variable uv{"uv", 0, 0, "vec2", 2, {{2}, {"$1"}}};
    return {Stage::compute,
            "main",
            std::array<std::uint32_t, 3>{8, 4, 1},
            {"$0", "", ""},
            {{"scene", 0, 0, DescriptorType::uniform_buffer, 1, {}, Access::read_only, {}, {}, scene},
             {"maps",
              1,
              2,
              DescriptorType::input_attachment,
              4,
              {{4}, {"$1"}},
              Access::read_only,
              Image{.sampled_type = "float"},
              1}},
            {{"draw", 0, 20, draw}, {"more", 16, 4, {"More", 20, {power}}}},
            {uv, {"normal", 2, 0, "vec3"}},
            {uv, {"tint", 3, 1, "float"}},
            {{"WIDTH", 0, "uint", 8.0}, {"FAST", 2, "bool", true}, {"SEED", 3, "uint64_t", "18446744073709551615"}},
            {draw, scene},
            {{"a", 0, 20, draw}, {"b", 0, 20, draw}},
            {{PayloadKind::ray_payload, color}, {PayloadKind::hit_attribute, lights}}};
}

inline const std::array<std::byte, 4> tiny_module{std::byte{3}, std::byte{2}, std::byte{0x23}, std::byte{7}};

inline Sidecar rich_sidecar() {
    return make_sidecar(rich_reflection(), {0, "1.5", {"Shader", "Int64"}, {}, {{"scene", 0, 0}}}, tiny_module);
}

}  // namespace shaderc_cook::test
