// Draws one cascade's depth. It needs no fragment stage.
#version 460
#extension GL_GOOGLE_include_directive : require

#include "../lib/frame.glsl"
#include "../lib/object.glsl"

layout(push_constant) uniform ShadowPass { uint cascade; } pass;

layout(location = 0) in vec3 inPosition;

void main() { gl_Position = frame.cascadeViewProj[pass.cascade] * (objectToWorld() * vec4(inPosition, 1.0)); }
