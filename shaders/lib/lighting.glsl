// The sun, the sky, point lights and fog.
#ifndef LIGHTING_GLSL
#define LIGHTING_GLSL

#include "brdf.glsl"
#include "frame.glsl"

#ifndef MAX_LIGHTS
#define MAX_LIGHTS 16
#endif

struct PointLight {
    vec3 position;
    float range;
    vec3 intensity;
};

layout(set = 0, binding = 1) uniform Lights {
    uint count;
    PointLight points[MAX_LIGHTS];
} lights;

// Inverse square, eased to reach zero at the light's range.
float attenuation(float distance2, float range) {
    float ratio2 = distance2 / (range * range);
    float window = saturate(1.0 - ratio2 * ratio2);
    return window * window / max(distance2, 1e-4);
}

vec3 shade(Surface surface, vec3 position, float sunVisibility, float occlusion) {
    vec3 toView = normalize(frame.cameraPosition - position);
    vec3 color = reflectance(surface, toView, frame.sunDirection) * frame.sunRadiance * sunVisibility;
    color += surface.albedo * frame.skyRadiance * (0.5 + 0.5 * surface.normal.y) * occlusion;
    for (uint i = 0; i < min(lights.count, MAX_LIGHTS); ++i) {
        PointLight light = lights.points[i];
        vec3 toLight = light.position - position;
        color += reflectance(surface, toView, normalize(toLight)) * light.intensity *
                 attenuation(dot(toLight, toLight), light.range);
    }
    return color;
}

vec3 applyFog(vec3 color, vec3 position) {
    return mix(frame.skyRadiance, color, exp(-frame.fogDensity * distance(position, frame.cameraPosition)));
}

#endif
