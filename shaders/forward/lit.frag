#version 460
#extension GL_GOOGLE_include_directive : require

#ifndef SHADOWS
#define SHADOWS 1
#endif

#include "../lib/lighting.glsl"
#if SHADOWS
#include "../lib/shadows.glsl"
#endif

layout(constant_id = 2) const bool ALPHA_TEST = false;

layout(set = 1, binding = 0) uniform Material {
    vec4 baseColor;
    vec3 emissive;
    float metallic;
    float roughness;
    float alphaCutoff;
} material;

layout(set = 1, binding = 1) uniform sampler2D baseColorMap;
layout(set = 1, binding = 2) uniform sampler2D normalMap;
layout(set = 1, binding = 3) uniform sampler2D ormMap;  // Occlusion, roughness, metallic.

layout(location = 0) in vec3 inPosition;
layout(location = 1) in vec3 inNormal;
layout(location = 2) in vec4 inTangent;
layout(location = 3) in vec2 inUv;

layout(location = 0) out vec4 outColor;

vec3 mappedNormal() {
    vec3 bitangent = cross(inNormal, inTangent.xyz) * inTangent.w;
    return normalize(mat3(inTangent.xyz, bitangent, inNormal) * (texture(normalMap, inUv).xyz * 2.0 - 1.0));
}

void main() {
    vec4 base = material.baseColor * texture(baseColorMap, inUv);
    vec3 orm = texture(ormMap, inUv).rgb;
    Surface surface = Surface(base.rgb, material.metallic * orm.b, mappedNormal(), material.roughness * orm.g);
    if (ALPHA_TEST && base.a < material.alphaCutoff) discard;

#if SHADOWS
    float sun = sunVisibility(inPosition, normalize(inNormal));
#else
    float sun = 1.0;
#endif
    vec3 color = shade(surface, inPosition, sun, orm.r) + material.emissive;
#ifdef FOG
    color = applyFog(color, inPosition);
#endif
    outColor = vec4(color, base.a);
}
