// Set 0: what stays the same for a whole frame.
#ifndef FRAME_GLSL
#define FRAME_GLSL

const int CASCADE_COUNT = 4;

layout(set = 0, binding = 0) uniform Frame {
    mat4 viewProj;
    mat4 invViewProj;
    mat4 cascadeViewProj[CASCADE_COUNT];
    vec4 cascadeEnds;  // Distances from the camera.
    vec3 cameraPosition;
    float fogDensity;
    vec3 sunDirection;  // Towards the sun.
    vec3 sunRadiance;
    vec3 skyRadiance;
} frame;

#endif
