#ifndef FRUSTUM_GLSL
#define FRUSTUM_GLSL

// Planes have unit normals that point inwards. A sphere is its centre and radius.
bool sphereInFrustum(vec4 sphere, vec4 planes[6]) {
    for (int i = 0; i < 6; ++i) {
        if (dot(planes[i].xyz, sphere.xyz) + planes[i].w < -sphere.w) return false;
    }
    return true;
}

vec4 transformSphere(mat4 m, vec4 sphere) {
    float scale = max(length(m[0].xyz), max(length(m[1].xyz), length(m[2].xyz)));
    return vec4((m * vec4(sphere.xyz, 1.0)).xyz, sphere.w * scale);
}

#endif
