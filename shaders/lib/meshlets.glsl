#ifndef MESHLETS_GLSL
#define MESHLETS_GLSL

#include "geometry.glsl"

const uint MESHLETS_PER_TASK = 32;

struct Meshlet {
    vec4 sphere;
    vec4 cone;  // The mean normal, and the sine of the angle that the normals spread around it.
    uint firstVertex;
    uint vertexCount;
    uint firstTriangle;
    uint triangleCount;
};

struct VisibleMeshlets {
    uint index[MESHLETS_PER_TASK];
};

layout(set = 2, binding = 0) readonly buffer Meshlets { Meshlet meshlets[]; };

layout(push_constant) uniform Draw {
    mat4 model;
    Vertices vertices;
    Indices vertexIndices;
    Indices triangles;  // Three 8-bit corners in each word.
    uint meshletCount;
    uint material;
} draw;

#endif
