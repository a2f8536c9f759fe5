#version 460
layout(vertices = 3) out;
layout(location = 0) in vec2 weights[][2];
layout(location = 0) out Corner { vec3 position; } corners[];
layout(location = 1) patch out Whole { vec4 plane; float edges[3]; } whole;
void main() {}
