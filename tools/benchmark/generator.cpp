#include "generator.hpp"

#include <random>

#include "runtime/strings.hpp"

namespace shaderc_cook::benchmark {
namespace {

constexpr std::string_view common_header = R"(#ifndef COMMON_GLSL
#define COMMON_GLSL
struct Light { vec4 position; vec4 color; };
layout(set = 0, binding = 0) uniform Frame { mat4 viewProj; vec4 eye; Light lights[8]; int lightCount; } frame;

vec3 hash3(vec3 p) { return fract(sin(p * mat3(12.9, 78.2, 37.7, 39.3, 11.1, 83.2, 73.1, 52.2, 9.2)) * 43758.5); }
vec3 fresnel(vec3 f0, float cosine) { return f0 + (1.0 - f0) * pow(1.0 - clamp(cosine, 0.0, 1.0), 5.0); }
#endif
)";

constexpr std::string_view lighting_header = R"(#include "common.glsl"
vec3 noise(vec3 p) {
    vec3 cell = floor(p), t = smoothstep(0.0, 1.0, fract(p));
    return mix(mix(hash3(cell), hash3(cell + vec3(1, 0, 0)), t.x), hash3(cell + vec3(0, 1, 1)), t.y);
}
vec3 shade(vec3 position, vec3 normal, vec3 albedo, float roughness) {
    vec3 view = normalize(frame.eye.xyz - position), sum = vec3(0);
    for (int i = 0; i < frame.lightCount; ++i) {
        Light light = frame.lights[i];
        vec3 direction = normalize(light.position.xyz - position), halfway = normalize(direction + view);
        float facing = dot(normal, direction);
        if (facing <= 0.0) continue;
        float a2 = roughness * roughness, d = dot(normal, halfway) * dot(normal, halfway) * (a2 - 1.0) + 1.0;
        sum += light.color.rgb * facing * (albedo + fresnel(vec3(0.04), dot(view, halfway)) * a2 / (d * d));
    }
    return sum;
}
)";

constexpr std::string_view fragment_interface = R"(layout(set = 1, binding = 0) uniform sampler2D albedo;
layout(location = 0) in vec3 normal;
layout(location = 1) in vec2 uv;
layout(location = 0) out vec4 color;
)";

constexpr std::string_view engine_prelude = R"(#extension GL_EXT_nonuniform_qualifier : require
#include "lighting.glsl"
#define SATURATE(x) clamp((x), 0.0, 1.0)
#define SETTINGS(X) X(float, roughness) X(float, exposure) X(uint, flags) X(int, steps) X(ivec2, size) X(mat4, history)
#define AS_MEMBER(type, name) type name;
layout(set = 0, binding = 1) uniform Tuning { SETTINGS(AS_MEMBER) } tuning;
struct Instance { mat4 model; uvec2 textures; float weights[4]; };
layout(set = 0, binding = 2, std430) readonly buffer Instances { Instance instances[]; };
layout(set = 0, binding = 3, rgba16f) uniform readonly image2D previous;
layout(set = 3, binding = 0) uniform sampler2D textures[];
)";

constexpr auto engine_forms = name_list(
    "    Instance one = instances[uint(a.x) & 0xffu];\n    b = (one.model * vec4(b, one.weights[1])).xyz;\n",
    "    a *= textureLod(textures[nonuniformEXT(int(b.x) >> 2)], a.xy, 0.0).rgb;\n",
    "    for (int i = 0; i < tuning.steps; i++) b += imageLoad(previous, ivec2(a.xy) + i).rgb;\n",
    "    switch (tuning.flags % 3u) { case 0u: a = -a; break; case 1u: a = max(a, b); break; default: b.x = 0; }\n",
    "#ifdef DEBUG_VIEW\n    a = vec3(length(a) > 1.0 ? 1 : 0);\n#else\n    a.xy = "
    "unpackHalf2x16(packHalf2x16(b.yz));\n#endif\n");

constexpr std::size_t engine_helpers = 100;

/// Each draw is a statement of its own, because C++ leaves the order of arguments open.
class Writer {
public:
    explicit Writer(std::uint64_t seed) : random_(seed) {}

    std::size_t below(std::size_t bound) { return random_() % bound; }

    /// Lines that stir the vectors `a` and `b`.
    std::string statements(std::size_t count) {
        constexpr auto forms = name_list("a = mix(a, b.zxy, #);", "b += sin(a * #) * 0.5;",
                                         "a = normalize(a + cross(a, b) * #);", "b = clamp(b * #, -a, abs(a) + 1.0);",
                                         "if (dot(a, b) > #) b = reflect(b, a);", "a += fresnel(b, #);");
        std::string text;
        for (std::size_t i = 0; i < count; ++i) {
            std::string line(forms.at(below(forms.size())));
            append(text, "    ", line.replace(line.find('#'), 1, concat("0.", 100 + below(900))), '\n');
        }
        return text;
    }

    std::string material() {
        constexpr auto types = name_list("vec4", "vec2", "float", "mat4", "uvec4");
        std::string text = "layout(set = 1, binding = 1) uniform Material {\n    vec3 tint;\n";
        for (std::size_t i = 1 + below(5); i > 0; --i)
            append(text, "    ", types.at(below(types.size())), " value", i, ";\n");
        return text + "} material;\n";
    }

    std::string small_stage(std::string_view extension, bool is_460) {
        std::string text = concat("#version ", is_460 ? 460 : 450, "\n#include \"../lib/common.glsl\"\n", material());
        const std::string body = statements(4 + below(12));
        if (extension == "vert") {
            return concat(
                text,
                "layout(location = 0) in vec3 position;\nlayout(location = 0) out vec3 normal;\n"
                "layout(location = 1) out vec2 uv;\nvoid main() {\n    vec3 a = position, b = material.tint;\n",
                body, "    normal = b;\n    uv = a.xy;\n    gl_Position = frame.viewProj * vec4(a, 1);\n}\n");
        }
        if (extension == "frag") {
            return concat(text, fragment_interface,
                          "void main() {\n    vec3 a = normal, b = texture(albedo, uv).rgb * material.tint;\n", body,
                          "    color = vec4(a + b, 1);\n}\n");
        }
        return concat(text,
                      "layout(local_size_x = 64) in;\nlayout(set = 2, binding = 0) buffer Points { vec4 points[]; };\n"
                      "void main() {\n    vec3 a = points[gl_GlobalInvocationID.x].xyz, b = material.tint;\n",
                      body, "    points[gl_GlobalInvocationID.x].xyz = a + b;\n}\n");
    }

    std::string heavy_stage() {
        constexpr std::size_t leaves = 6;
        std::string text = concat("#version 450\n#include \"../lib/lighting.glsl\"\n", material(), fragment_interface);
        const std::size_t layers = leaves + 4 + below(10);
        std::string calls;
        for (std::size_t i = 0; i < layers; ++i) {
            append(text, "vec3 layer", i, "(vec3 a, vec3 b) {\n", statements(6 + below(8)));
            if (i < leaves) {
                append(text, "    for (int octave = 1; octave < ", 3 + below(4),
                       "; ++octave) b += noise(a * octave) / octave;\n");
            } else {
                append(text, "    a += layer", below(leaves), "(b, a);\n");
                text += "    if (a.x > b.y) return shade(a, normalize(b), texture(albedo, a.xy).rgb, b.z);\n";
                append(calls, "    sum += layer", i, "(sum, normal);\n");
            }
            text += "    return a + b;\n}\n";
        }
        return concat(text, "void main() {\n    vec3 sum = material.tint;\n", calls, "    color = vec4(sum, 1);\n}\n");
    }

    std::string engine_header() {
        std::string text(engine_prelude);
        for (std::size_t i = 0; i < engine_helpers; ++i) {
            append(text, "\n/* Stirs a and b for effect ", i,
                   ". Both are in world space, and neither need be normalized. */\n", "#define EFFECT_", i, "_SCALE 0.",
                   100 + below(900), '\n');
            append(text, "vec3 effect", i, "(vec3 a, vec3 b) {\n", statements(2 + below(5)));
            text += engine_forms.at(below(engine_forms.size()));
            append(text, "    return SATURATE(a * EFFECT_", i, "_SCALE + b);  // Keeps it in range.\n}\n");
        }
        return text;
    }

    std::string engine_stage() {
        std::string text = concat("#version 450\n#include \"../lib/engine.glsl\"\n", material(), fragment_interface,
                                  "void main() {\n    vec3 a = normal, b = material.tint;\n", statements(8));
        for (const std::string_view axis : engine_axes) {
            if (below(6) == 0) continue;
            append(text, "#if ", axis, axis == "NORMAL_MAP" ? " && UV\n" : "\n");
            append(text, "    a += effect", below(engine_helpers), "(a, b);\n");
            append(text, statements(3), "#endif\n");
        }
        return text + "    color = vec4(shade(a, normalize(b), texture(albedo, uv).rgb, tuning.roughness), 1);\n}\n";
    }

private:
    std::mt19937_64 random_;
};

}  // namespace

Tree small_stages(std::uint64_t seed, std::size_t count) {
    constexpr auto extensions = name_list("vert", "frag", "vert", "frag", "comp");
    Writer writer(seed);
    Tree tree{{"lib/common.glsl", std::string(common_header)}};
    for (std::size_t i = 0; i < count; ++i) {
        const std::string_view extension = extensions.at(i % extensions.size());
        tree[concat("pass", i / 10, "/stage", i, '.', extension)] = writer.small_stage(extension, i % 10 == 9);
    }
    return tree;
}

Tree heavy_stages(std::uint64_t seed, std::size_t count) {
    Writer writer(seed);
    Tree tree{{"lib/common.glsl", std::string(common_header)}, {"lib/lighting.glsl", std::string(lighting_header)}};
    for (std::size_t i = 0; i < count; ++i) tree[concat("materials/surface", i, ".frag")] = writer.heavy_stage();
    return tree;
}

Tree engine_stages(std::uint64_t seed, std::size_t count) {
    Writer writer(seed);
    Tree tree{
        {"lib/common.glsl", std::string(common_header)},
        {"lib/lighting.glsl", std::string(lighting_header)},
        {"lib/engine.glsl", writer.engine_header()},
        {"shaderc-cook.json", concat(R"({"matrix": {")", join(engine_axes, R"(": [0, 1], ")"), "\": [0, 1]}}\n")}};
    for (std::size_t i = 0; i < count; ++i) tree[concat("materials/material", i, ".frag")] = writer.engine_stage();
    return tree;
}

Tree permuted_stage(std::uint64_t seed, std::size_t multiple) {
    const auto values = [](std::size_t count) {
        std::string list = "[0";
        for (std::size_t value = 1; value < count; ++value) append(list, ", ", value);
        return list + ']';
    };
    std::string stage = Writer(seed).small_stage("frag", false);
    stage.insert(stage.rfind('}'), "    color *= vec4(LIGHTS, LAYERS, QUALITY, FOG * 2 + SKINNED);\n");
    return {{"lib/common.glsl", std::string(common_header)},
            {"uber/uber.frag", stage},
            {"shaderc-cook.json", concat(R"({"matrix": {"FOG": [0, 1], "SKINNED": [0, 1], "QUALITY": )", values(5),
                                         R"(, "LIGHTS": )", values(25), R"(, "LAYERS": )", values(multiple), "}}\n")}};
}

}  // namespace shaderc_cook::benchmark
