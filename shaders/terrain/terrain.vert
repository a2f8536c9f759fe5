// Each instance is one square patch of the height map; draw four vertices.
#version 460

layout(location = 0) in vec2 inPatchOrigin;
layout(location = 1) in float inPatchSize;

layout(location = 0) out vec2 outUv;

void main() { outUv = inPatchOrigin + vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1) * inPatchSize; }
