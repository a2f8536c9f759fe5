#ifndef TERRAIN_GLSL
#define TERRAIN_GLSL

layout(set = 1, binding = 0) uniform Terrain {
    vec2 size;
    float height;
    float detail;  // Segments along an edge that is as long as it is far away.
} terrain;

layout(set = 1, binding = 1) uniform sampler2D heightMap;

vec3 terrainPosition(vec2 uv) {
    return vec3(uv * terrain.size, textureLod(heightMap, uv, 0.0).r * terrain.height).xzy;
}

#endif
