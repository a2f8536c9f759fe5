#version 460

layout(location = 0) flat in vec3 inColor;
layout(location = 0) out vec4 outColor;

void main() { outColor = vec4(inColor, 1.0); }
