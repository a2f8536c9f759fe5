#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_mesh_shader : require

#include "../lib/bindless.glsl"
#include "../lib/lighting.glsl"
#include "../lib/shadows.glsl"

layout(location = 0) in vec3 inPosition;
layout(location = 1) in vec3 inNormal;
layout(location = 2) in vec2 inUv;
layout(location = 3) perprimitiveEXT flat in uint inMaterial;

layout(location = 0) out vec4 outColor;

void main() {
    PackedMaterial material = materials[inMaterial];
    vec4 base = material.baseColor * texture(textures[nonuniformEXT(material.baseColorTexture)], inUv);
    Surface surface = Surface(base.rgb, material.metallic, normalize(inNormal), material.roughness);
    outColor = vec4(shade(surface, inPosition, sunVisibility(inPosition, surface.normal), 1.0), base.a);
}
