#version 460
#extension GL_EXT_nonuniform_qualifier : require
#extension GL_EXT_ray_query : require
#extension GL_EXT_fragment_shader_barycentric : require
layout(binding = 0) uniform sampler plain;
layout(binding = 1) uniform utexture2DMSArray samples;
layout(binding = 2) uniform samplerCubeArrayShadow shadows;
layout(binding = 3) uniform isamplerBuffer texels;
layout(binding = 4, r32ui) uniform readonly uimageBuffer counters;
layout(binding = 5, rgba16f) uniform writeonly image3D volume;
layout(binding = 6, input_attachment_index = 2) uniform subpassInput behind;
layout(binding = 7) uniform accelerationStructureEXT world;
layout(set = 1, binding = 0) uniform sampler2D fixedIndex[];
layout(set = 2, binding = 0) uniform sampler2D anyIndex[];

struct Layer { vec2 uv; mat2 turn; };
layout(location = 0) flat in int pick;
layout(location = 1, component = 2) noperspective centroid in vec2 screen;
layout(location = 2) sample in Layer layers[2];
layout(location = 8) pervertexEXT in vec3 corners[];
layout(location = 0, index = 0) out vec4 color;
layout(location = 0, index = 1) out vec4 blend;

void main() { color = texture(fixedIndex[3], screen) + texture(anyIndex[nonuniformEXT(pick)], corners[0].xy); }
