#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_ray_tracing : require

#include "../lib/rays.glsl"

layout(location = 0) rayPayloadInEXT RayResult result;
layout(location = 0) callableDataEXT SkyQuery sky;

void main() {
    sky.direction = gl_WorldRayDirectionEXT;
    executeCallableEXT(0, 0);
    result.radiance = sky.radiance;
}
