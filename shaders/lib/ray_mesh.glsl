// The mesh behind a triangle hit, from its record in the shader binding table.
#ifndef RAY_MESH_GLSL
#define RAY_MESH_GLSL

#include "geometry.glsl"

layout(shaderRecordEXT) buffer MeshRecord {
    Vertices vertices;
    Indices indices;
    uint material;
} mesh;

hitAttributeEXT vec2 barycentrics;

Vertex hitVertex() {
    Vertex a = mesh.vertices.at[mesh.indices.at[3 * gl_PrimitiveID]];
    Vertex b = mesh.vertices.at[mesh.indices.at[3 * gl_PrimitiveID + 1]];
    Vertex c = mesh.vertices.at[mesh.indices.at[3 * gl_PrimitiveID + 2]];
    vec3 weights = vec3(1.0 - barycentrics.x - barycentrics.y, barycentrics);
    return Vertex(mat3(a.position, b.position, c.position) * weights, mat3(a.normal, b.normal, c.normal) * weights,
                  mat3x2(a.uv, b.uv, c.uv) * weights);
}

#endif
