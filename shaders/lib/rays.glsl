// What the ray-tracing stages hand to each other.
#ifndef RAYS_GLSL
#define RAYS_GLSL

struct RayResult {
    vec3 radiance;
};

struct SkyQuery {
    vec3 direction;
    vec3 radiance;
};

#endif
