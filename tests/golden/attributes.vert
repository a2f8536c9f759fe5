#version 460
layout(location = 0) in mat3 basis;
layout(location = 3) in uvec2 ids[2];
layout(location = 5) in dvec3 precisePosition;
out Link { layout(location = 5) vec3 normal; layout(location = 2, component = 1) flat int id; } link;
layout(location = 6) out Wide { dvec4 first; float second; };
void main() { gl_Position = vec4(basis[0], 1); }
