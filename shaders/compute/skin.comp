// Skins a mesh into a buffer, for the passes that have no vertex stage: meshlets and ray tracing.
#version 460
#extension GL_GOOGLE_include_directive : require

#include "../lib/geometry.glsl"
#include "../lib/math.glsl"

layout(local_size_x = 64) in;

// Four 8-bit joints and four 8-bit weights.
struct Influence {
    uint joints;
    uint weights;
};

layout(buffer_reference, scalar, buffer_reference_align = 4) readonly buffer Influences { Influence at[]; };
layout(buffer_reference, scalar, buffer_reference_align = 4) readonly buffer Joints { mat4 at[]; };
layout(buffer_reference, scalar, buffer_reference_align = 4) writeonly buffer PosedVertices { Vertex at[]; };

layout(push_constant) uniform Skin {
    Vertices rest;
    Influences influences;
    Joints joints;
    PosedVertices posed;
    uint vertexCount;
} skin;

void main() {
    uint index = gl_GlobalInvocationID.x;
    if (index >= skin.vertexCount) return;

    Influence influence = skin.influences.at[index];
    vec4 weights = unpackUnorm4x8(influence.weights);
    mat4 pose = mat4(0.0);
    for (int i = 0; i < 4; ++i) pose += weights[i] * skin.joints.at[bitfieldExtract(influence.joints, 8 * i, 8)];

    Vertex vertex = skin.rest.at[index];
    vertex.position = (pose * vec4(vertex.position, 1.0)).xyz;
    vertex.normal = normalize(normalMatrix(pose) * vertex.normal);
    skin.posed.at[index] = vertex;
}
