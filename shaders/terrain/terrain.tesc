#version 460
#extension GL_GOOGLE_include_directive : require

#include "../lib/frame.glsl"
#include "../lib/terrain.glsl"

layout(constant_id = 3) const float MAX_TESSELLATION = 64.0;

layout(vertices = 4) out;

layout(location = 0) in vec2 inUv[];
layout(location = 0) out vec2 outUv[];

// Depends only on the edge's ends, so neighbouring patches agree and no cracks open.
float edgeLevel(vec2 from, vec2 to) {
    vec3 a = terrainPosition(from);
    vec3 b = terrainPosition(to);
    float range = max(distance(0.5 * (a + b), frame.cameraPosition), 1e-3);
    return clamp(terrain.detail * distance(a, b) / range, 1.0, MAX_TESSELLATION);
}

void main() {
    outUv[gl_InvocationID] = inUv[gl_InvocationID];
    if (gl_InvocationID != 0) return;

    vec4 edges = vec4(edgeLevel(inUv[0], inUv[2]), edgeLevel(inUv[0], inUv[1]), edgeLevel(inUv[1], inUv[3]),
                      edgeLevel(inUv[2], inUv[3]));
    for (int i = 0; i < 4; ++i) gl_TessLevelOuter[i] = edges[i];
    gl_TessLevelInner[0] = max(edges[1], edges[3]);
    gl_TessLevelInner[1] = max(edges[0], edges[2]);
}
