// Cascaded shadow maps with percentage-closer filtering.
#ifndef SHADOWS_GLSL
#define SHADOWS_GLSL

#include "frame.glsl"

layout(constant_id = 0) const int PCF_RADIUS = 1;
layout(constant_id = 1) const float SHADOW_NORMAL_BIAS = 0.02;

layout(set = 0, binding = 2) uniform sampler2DArrayShadow shadowMap;

float sunVisibility(vec3 position, vec3 normal) {
    // The ends ascend, so the number already passed is the cascade's index.
    int cascade = int(dot(step(frame.cascadeEnds, vec4(distance(position, frame.cameraPosition))), vec4(1.0)));
    if (cascade == CASCADE_COUNT) return 1.0;

    vec3 inLight = (frame.cascadeViewProj[cascade] * vec4(position + normal * SHADOW_NORMAL_BIAS, 1.0)).xyz;
    vec2 texel = 1.0 / vec2(textureSize(shadowMap, 0).xy);
    float lit = 0.0;
    for (int y = -PCF_RADIUS; y <= PCF_RADIUS; ++y) {
        for (int x = -PCF_RADIUS; x <= PCF_RADIUS; ++x) {
            vec2 uv = inLight.xy * 0.5 + 0.5 + vec2(x, y) * texel;
            lit += textureGrad(shadowMap, vec4(uv, cascade, inLight.z), vec2(0.0), vec2(0.0));
        }
    }
    float width = float(2 * PCF_RADIUS + 1);
    return lit / (width * width);
}

#endif
