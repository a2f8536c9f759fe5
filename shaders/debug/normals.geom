// Turns each corner of a triangle into a line along its normal.
#version 460
#extension GL_GOOGLE_include_directive : require

#include "../lib/frame.glsl"

layout(triangles) in;
layout(line_strip, max_vertices = 6) out;

layout(push_constant) uniform Lines { float reach; } lines;

layout(location = 0) in WorldVertex {
    vec3 position;
    vec3 normal;
} world[];

layout(location = 0) flat out vec3 outColor;

void main() {
    for (int corner = 0; corner < 3; ++corner) {
        for (int end = 0; end < 2; ++end) {
            vec3 position = world[corner].position + world[corner].normal * lines.reach * float(end);
            outColor = world[corner].normal * 0.5 + 0.5;
            gl_Position = frame.viewProj * vec4(position, 1.0);
            EmitVertex();
        }
        EndPrimitive();
    }
}
