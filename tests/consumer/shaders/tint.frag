#version 450
layout(binding = 0) uniform Look { float exposure; vec4 tint; } look;
layout(location = 0) out vec4 color;
void main() { color = look.tint * look.exposure; }
