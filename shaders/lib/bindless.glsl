// Set 1 of the GPU-driven passes: every material and every texture in the scene.
#ifndef BINDLESS_GLSL
#define BINDLESS_GLSL

#extension GL_EXT_nonuniform_qualifier : require

struct PackedMaterial {
    vec4 baseColor;
    float metallic;
    float roughness;
    float alphaCutoff;
    uint baseColorTexture;
};

layout(set = 1, binding = 0) readonly buffer Materials { PackedMaterial materials[]; };
layout(set = 1, binding = 1) uniform sampler2D textures[];

#endif
