#version 460
#extension GL_GOOGLE_include_directive : require

#include "../lib/frame.glsl"
#include "../lib/math.glsl"
#include "../lib/object.glsl"

layout(location = 0) in vec3 inPosition;
layout(location = 1) in vec3 inNormal;
layout(location = 2) in vec4 inTangent;  // w is the bitangent's sign.
layout(location = 3) in vec2 inUv;

layout(location = 0) out vec3 outPosition;
layout(location = 1) out vec3 outNormal;
layout(location = 2) out vec4 outTangent;
layout(location = 3) out vec2 outUv;

void main() {
    mat4 toWorld = objectToWorld();
    outPosition = (toWorld * vec4(inPosition, 1.0)).xyz;
    outNormal = normalize(normalMatrix(toWorld) * inNormal);
    outTangent = vec4(normalize(mat3(toWorld) * inTangent.xyz), inTangent.w);
    outUv = inUv;
    gl_Position = frame.viewProj * vec4(outPosition, 1.0);
}
