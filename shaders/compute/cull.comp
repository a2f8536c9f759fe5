// Writes an indirect draw for each instance inside the view frustum. Clear `draws.count` first.
#version 460
#extension GL_GOOGLE_include_directive : require

#include "../lib/frustum.glsl"

layout(local_size_x = 64, local_size_x_id = 0) in;

struct Instance {
    mat4 model;
    vec4 sphere;
    uint indexCount;
    uint firstIndex;
    int vertexOffset;
};

// VkDrawIndexedIndirectCommand
struct DrawCommand {
    uint indexCount;
    uint instanceCount;
    uint firstIndex;
    int vertexOffset;
    uint firstInstance;
};

layout(set = 0, binding = 0) uniform View { vec4 planes[6]; } view;
layout(set = 0, binding = 1) readonly buffer Scene { Instance instances[]; } scene;
layout(set = 0, binding = 2) buffer Draws {
    uint count;
    DrawCommand commands[];
} draws;

layout(push_constant) uniform Batch { uint instanceCount; } batch;

void main() {
    uint index = gl_GlobalInvocationID.x;
    if (index >= batch.instanceCount) return;

    Instance instance = scene.instances[index];
    if (!sphereInFrustum(transformSphere(instance.model, instance.sphere), view.planes)) return;

    uint slot = atomicAdd(draws.count, 1);
    draws.commands[slot] = DrawCommand(instance.indexCount, 1, instance.firstIndex, instance.vertexOffset, index);
}
