#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_ray_tracing : require

#include "../lib/bindless.glsl"
#include "../lib/brdf.glsl"
#include "../lib/frame.glsl"
#include "../lib/ray_mesh.glsl"
#include "../lib/rays.glsl"

layout(location = 0) rayPayloadInEXT RayResult result;
layout(location = 0) callableDataEXT SkyQuery sky;

void main() {
    Vertex vertex = hitVertex();
    PackedMaterial material = materials[mesh.material];
    vec4 base = material.baseColor * textureLod(textures[nonuniformEXT(material.baseColorTexture)], vertex.uv, 0.0);
    vec3 normal = normalize(vertex.normal * mat3(gl_WorldToObjectEXT));
    Surface surface = Surface(base.rgb, material.metallic, normal, material.roughness);

    sky.direction = normal;
    executeCallableEXT(0, 0);
    result.radiance = base.rgb * sky.radiance +
                      reflectance(surface, -gl_WorldRayDirectionEXT, frame.sunDirection) * frame.sunRadiance;
}
