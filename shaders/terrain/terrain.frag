#version 460
#extension GL_GOOGLE_include_directive : require

#include "../lib/lighting.glsl"
#include "../lib/shadows.glsl"
#include "../lib/terrain.glsl"

layout(set = 1, binding = 2) uniform sampler2DArray groundLayers;  // Grass, then rock. Alpha is roughness.

layout(location = 0) in vec3 inPosition;
layout(location = 1) in vec2 inUv;

layout(location = 0) out vec4 outColor;

vec3 terrainNormal() {
    vec3 texel = vec3(1.0 / vec2(textureSize(heightMap, 0)), 0.0);
    vec3 alongX = terrainPosition(inUv + texel.xz) - terrainPosition(inUv - texel.xz);
    vec3 alongZ = terrainPosition(inUv + texel.zy) - terrainPosition(inUv - texel.zy);
    return normalize(cross(alongZ, alongX));
}

void main() {
    vec3 normal = terrainNormal();
    vec4 grass = texture(groundLayers, vec3(inPosition.xz, 0.0));
    vec4 rock = texture(groundLayers, vec3(inPosition.xz, 1.0));
    vec4 ground = mix(rock, grass, smoothstep(0.7, 0.85, normal.y));

    Surface surface = Surface(ground.rgb, 0.0, normal, ground.a);
    vec3 color = shade(surface, inPosition, sunVisibility(inPosition, normal), 1.0);
    outColor = vec4(applyFog(color, inPosition), 1.0);
}
