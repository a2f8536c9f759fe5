#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_ray_tracing : require

#include "../lib/rays.glsl"

layout(shaderRecordEXT) buffer BulbRecord { vec3 radiance; } bulb;

layout(location = 0) rayPayloadInEXT RayResult result;
hitAttributeEXT vec3 hitNormal;

// Frosted glass: dimmer towards the rim.
void main() { result.radiance = bulb.radiance * abs(dot(hitNormal, normalize(gl_ObjectRayDirectionEXT))); }
