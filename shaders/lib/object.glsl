// Set 2: one object, chosen by a dynamic offset, and the vertex attributes that place it in the world.
#ifndef OBJECT_GLSL
#define OBJECT_GLSL

#ifndef SKINNED
#define SKINNED 1
#endif

layout(set = 2, binding = 0) uniform Object {
    mat4 model;
    uint firstJoint;
} object;

#if SKINNED
layout(set = 2, binding = 1) readonly buffer Skeletons {
    mat4 joints[];  // Each already multiplied by its inverse bind matrix.
} skeletons;

layout(location = 4) in uvec4 inJoints;
layout(location = 5) in vec4 inWeights;
#endif

mat4 objectToWorld() {
#if SKINNED
    uvec4 joint = object.firstJoint + inJoints;
    return object.model * (inWeights.x * skeletons.joints[joint.x] + inWeights.y * skeletons.joints[joint.y] +
                           inWeights.z * skeletons.joints[joint.z] + inWeights.w * skeletons.joints[joint.w]);
#else
    return object.model;
#endif
}

#endif
