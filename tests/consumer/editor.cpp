// The example in docs/compiler.md: a shader that exists only in memory.
#include <iostream>

#include <shaderc_cook/compile.hpp>

int main() {
    const std::string text = R"(#version 460
#include "nodes.glsl"
layout(location = 0) out vec4 color;
void main() { color = tint() * GAIN; }
)";
    const auto read_header = [](const std::string& path) -> std::optional<std::string> {
        if (path != "graphs/nodes.glsl") return std::nullopt;
        return "layout(binding = 3) uniform Look { vec4 base; } look;\nvec4 tint() { return look.base; }\n";
    };
    const auto shader = shaderc_cook::compile("graphs/rust.frag", text, {.defines = {{"GAIN", "2.0"}}}, read_header);
    for (const auto& diagnostic : shader.diagnostics) std::cerr << to_string(diagnostic) << '\n';
    if (!shader) return 1;
    const shaderc_cook::Resource& look = shader.sidecar->reflection.resources.at(0);
    std::cout << look.name << " is at binding " << look.binding << '\n';
    return look.binding == 3 ? 0 : 1;
}
