#ifndef MATH_GLSL
#define MATH_GLSL

const float PI = 3.14159265359;

float saturate(float x) { return clamp(x, 0.0, 1.0); }

float luminance(vec3 color) { return dot(color, vec3(0.2126, 0.7152, 0.0722)); }

// The cofactor matrix: keeps normals perpendicular under non-uniform scale, without an inverse.
mat3 normalMatrix(mat4 m) {
    return mat3(cross(m[1].xyz, m[2].xyz), cross(m[2].xyz, m[0].xyz), cross(m[0].xyz, m[1].xyz));
}

#endif
