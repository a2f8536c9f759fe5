#version 450
#include <generated.glsl>
#include <width.glsl>
layout(local_size_x = WIDTH, local_size_y = HEIGHT, local_size_z = DEPTH) in;
void main() {}
