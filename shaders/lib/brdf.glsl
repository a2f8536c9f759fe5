// Metallic-roughness shading: GGX, height-correlated Smith visibility, Schlick's Fresnel and a Lambertian base.
#ifndef BRDF_GLSL
#define BRDF_GLSL

#include "math.glsl"

struct Surface {
    vec3 albedo;
    float metallic;
    vec3 normal;
    float roughness;
};

float distributionGgx(float nDotH, float alpha2) {
    float d = nDotH * nDotH * (alpha2 - 1.0) + 1.0;
    return alpha2 / (PI * d * d);
}

float visibilitySmith(float nDotV, float nDotL, float alpha2) {
    float view = nDotL * sqrt(nDotV * nDotV * (1.0 - alpha2) + alpha2);
    float light = nDotV * sqrt(nDotL * nDotL * (1.0 - alpha2) + alpha2);
    return 0.5 / max(view + light, 1e-5);
}

vec3 fresnelSchlick(float vDotH, vec3 f0) { return mix(f0, vec3(1.0), pow(1.0 - vDotH, 5.0)); }

// The BRDF times the cosine term. Both directions are unit vectors that leave the surface.
vec3 reflectance(Surface surface, vec3 toView, vec3 toLight) {
    vec3 halfway = normalize(toView + toLight);
    float nDotL = saturate(dot(surface.normal, toLight));
    float nDotV = saturate(dot(surface.normal, toView));
    float alpha2 = pow(max(surface.roughness, 0.045), 4.0);

    vec3 fresnel = fresnelSchlick(saturate(dot(toView, halfway)), mix(vec3(0.04), surface.albedo, surface.metallic));
    float lobe = distributionGgx(saturate(dot(surface.normal, halfway)), alpha2);
    vec3 diffuse = surface.albedo * (1.0 - surface.metallic) / PI;
    return mix(diffuse, vec3(lobe * visibilitySmith(nDotV, nDotL, alpha2)), fresnel) * nDotL;
}

#endif
