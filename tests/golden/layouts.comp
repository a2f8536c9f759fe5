#version 460
#extension GL_EXT_scalar_block_layout : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_buffer_reference : require
layout(local_size_x = 32, local_size_y = 2, local_size_x_id = 0) in;
layout(constant_id = 1) const int TAPS = 3;
layout(constant_id = 2) const float GAIN = 0.1;
layout(constant_id = 3) const bool FAST = true;
layout(constant_id = 4) const uint64_t SEED = 18446744073709551615ul;
layout(constant_id = 5) const int BIAS = -7;

struct Pair { float u; int v; };
layout(buffer_reference) buffer Node;
layout(buffer_reference, std430) buffer Node { uint key; Node children[2]; };
layout(buffer_reference, std430) readonly buffer Cast { vec2 only; };

layout(binding = 0, std140) uniform Padded { Pair grid[2][3]; layout(row_major) mat2x3 rows; mat3 basis; bool flag; } padded;
layout(binding = 1, scalar) readonly buffer Tight { uint8_t a; f16vec3 b; vec3 c; dvec2 d; i64vec2 e; vec3 rest[]; } tight;
layout(binding = 2, std430) buffer Mixed { readonly uint count; writeonly uint total; vec2 taps[TAPS * 2 + 1]; };
layout(binding = 2, std430) writeonly buffer Alias { uint words[gl_WorkGroupSize.x]; } aliases[TAPS];
layout(push_constant) uniform Job { layout(offset = 16) Node root; uint64_t address; } job;

void main() { total = job.root.children[1].key + uint(Cast(job.address).only.x); }
