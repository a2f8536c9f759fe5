#version 460
#extension GL_EXT_ray_tracing : require
struct Hit { vec3 color; bool done; mat2 spread; };
layout(location = 0) rayPayloadInEXT Hit hit;
layout(location = 1) rayPayloadEXT float visibility;
layout(location = 2) callableDataEXT vec4 request;
hitAttributeEXT vec2 barycentrics;
layout(shaderRecordEXT, std430) buffer Record { uint material; vec4 tint; } record;
void main() {}
