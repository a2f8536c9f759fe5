// One step down or up the bloom chain, through a 3x3 tent filter.
#version 460

#ifndef UPSAMPLE
#define UPSAMPLE 0
#endif

layout(local_size_x = 8, local_size_y = 8) in;

layout(set = 0, binding = 0) uniform sampler2D source;
layout(set = 0, binding = 1, rgba16f) uniform image2D target;

#if UPSAMPLE
layout(push_constant) uniform Bloom { float scatter; } bloom;
#endif

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    ivec2 size = imageSize(target);
    if (any(greaterThanEqual(pixel, size))) return;

    vec2 uv = (vec2(pixel) + 0.5) / vec2(size);
    vec2 texel = 1.0 / vec2(textureSize(source, 0));
    vec3 color = vec3(0.0);
    for (int y = -1; y <= 1; ++y) {
        for (int x = -1; x <= 1; ++x) {
            float weight = float((2 - abs(x)) * (2 - abs(y))) / 16.0;
            color += weight * textureLod(source, uv + vec2(x, y) * texel, 0.0).rgb;
        }
    }
#if UPSAMPLE
    color = mix(imageLoad(target, pixel).rgb, color, bloom.scatter);
#endif
    imageStore(target, pixel, vec4(color, 1.0));
}
