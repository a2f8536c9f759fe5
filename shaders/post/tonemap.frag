#version 460
#extension GL_GOOGLE_include_directive : require

#include "../lib/math.glsl"

// Turn off for an sRGB target, which encodes by itself.
layout(constant_id = 0) const bool ENCODE_SRGB = true;

layout(set = 0, binding = 0) uniform sampler linearSampler;
layout(set = 0, binding = 1) uniform texture2D sceneColor;
layout(set = 0, binding = 2) uniform texture2D bloom;

layout(push_constant) uniform Grading {
    float exposure;  // In stops.
    float bloomStrength;
    float whitePoint;
    float vignette;
} grading;

layout(location = 0) in vec2 inUv;
layout(location = 0) out vec4 outColor;

// Reinhard's curve on luminance, extended to reach 1 at the white point.
vec3 tonemap(vec3 color) {
    float y = luminance(color);
    return color * (1.0 + y / (grading.whitePoint * grading.whitePoint)) / (1.0 + y);
}

vec3 toSrgb(vec3 color) {
    return mix(color * 12.92, 1.055 * pow(color, vec3(1.0 / 2.4)) - 0.055, greaterThan(color, vec3(0.0031308)));
}

void main() {
    vec3 color = mix(texture(sampler2D(sceneColor, linearSampler), inUv).rgb,
                     texture(sampler2D(bloom, linearSampler), inUv).rgb, grading.bloomStrength);
    vec2 fromCentre = inUv - 0.5;
    color *= exp2(grading.exposure) * saturate(1.0 - grading.vignette * dot(fromCentre, fromCentre));
    color = clamp(tonemap(color), 0.0, 1.0);
    outColor = vec4(ENCODE_SRGB ? toSrgb(color) : color, 1.0);
}
