#version 460
#extension GL_GOOGLE_include_directive : require

#include "../lib/frame.glsl"
#include "../lib/terrain.glsl"

layout(quads, fractional_even_spacing, ccw) in;

layout(location = 0) in vec2 inUv[];

layout(location = 0) out vec3 outPosition;
layout(location = 1) out vec2 outUv;

void main() {
    outUv = mix(mix(inUv[0], inUv[1], gl_TessCoord.x), mix(inUv[2], inUv[3], gl_TessCoord.x), gl_TessCoord.y);
    outPosition = terrainPosition(outUv);
    gl_Position = frame.viewProj * vec4(outPosition, 1.0);
}
