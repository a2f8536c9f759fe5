#version 460
#extension GL_GOOGLE_include_directive : require

#include "../lib/math.glsl"
#include "../lib/object.glsl"

layout(location = 0) in vec3 inPosition;
layout(location = 1) in vec3 inNormal;

layout(location = 0) out WorldVertex {
    vec3 position;
    vec3 normal;
} world;

void main() {
    mat4 toWorld = objectToWorld();
    world.position = (toWorld * vec4(inPosition, 1.0)).xyz;
    world.normal = normalize(normalMatrix(toWorld) * inNormal);
}
