#include "scene.hpp"

#include <cmath>
#include <numbers>

namespace example {
namespace {

std::vector<Vertex> ball_triangles() {
    constexpr int steps = 48;
    const auto corner = [](int around, int down) -> Vertex {
        const float u = static_cast<float>(around) / steps;
        const float v = static_cast<float>(down) / steps;
        const float longitude = 2 * std::numbers::pi_v<float> * u;
        const float latitude = std::numbers::pi_v<float> * v;
        const std::array point{std::sin(latitude) * std::cos(longitude), std::cos(latitude),
                               std::sin(latitude) * std::sin(longitude)};
        return {point, point, {-std::sin(longitude), 0, std::cos(longitude), 1}, {u, v}};
    };
    std::vector<Vertex> triangles;
    for (int x = 0; x < steps; ++x) {
        for (int y = 0; y < steps; ++y)
            triangles.insert(triangles.end(), {corner(x, y), corner(x + 1, y), corner(x + 1, y + 1), corner(x, y),
                                               corner(x + 1, y + 1), corner(x, y + 1)});
    }
    return triangles;
}

lit::Object placed(float x, float y, float z, float width, float height) {
    return {.model = {{{width, 0, 0, 0}, {0, height, 0, 0}, {0, 0, width, 0}, {x, y, z, 1}}}};
}

/// The camera looks along -z, and its picture is shifted so that the horizon stands high. One cascade, seen from
/// the sun, covers the balls.
lit::Frame frame_for(float aspect) {
    constexpr float height = 3.2F;
    constexpr float distance = 11;
    constexpr float zoom = 4.6F;
    constexpr float shift = 0.9F;
    constexpr float nearest = 0.5F;
    return {
        .viewProj = {{{zoom / aspect, 0, 0, 0},
                      {0, -zoom, 0, 0},
                      {0, shift, -1, -1},
                      {0, zoom * height - shift * distance, distance - nearest, distance}}},
        .cascadeViewProj =
            {{{{0.13F, 0.067F, 0.006F, 0}, {0, 0.128F, -0.008F, 0}, {0.104F, -0.083F, -0.0075F, 0}, {0, 0, 0.5F, 1}}}},
        .cascadeEnds = {30, 30, 30, 30},
        .cameraPosition = {0, height, distance},
        .fogDensity = 0.022F,
        .sunDirection = {-0.48F, 0.64F, 0.6F},
        .sunRadiance = {2.0F, 1.9F, 1.75F},
        .skyRadiance = {0.05F, 0.07F, 0.12F}};
}

}  // namespace

Scene make_scene(float aspect) {
    Scene scene{frame_for(aspect), {.count = 2}, ball_triangles(), {}};
    scene.lights.points[0] = {.position = {-4.2F, 1.2F, 2.4F}, .range = 12, .intensity = {16, 6, 2}};
    scene.lights.points[1] = {.position = {4.2F, 1.2F, 2.4F}, .range = 12, .intensity = {2, 8, 16}};

    scene.balls.push_back(
        {placed(0, -0.01F, 0, 400, 0.01F), {.baseColor = {0.1F, 0.1F, 0.12F, 1}, .roughness = 0.45F}});
    const std::array<std::array<float, 4>, 5> colors{{{0.75F, 0.08F, 0.06F, 1},
                                                      {0.9F, 0.55F, 0.12F, 1},
                                                      {0.8F, 0.8F, 0.78F, 1},
                                                      {0.1F, 0.55F, 0.3F, 1},
                                                      {0.1F, 0.25F, 0.8F, 1}}};
    float x = -4.4F;
    float roughness = 0.2F;
    for (const auto& color : colors) {
        scene.balls.push_back({placed(x, 0.95F, 0, 0.95F, 0.95F), {.baseColor = color, .roughness = roughness}});
        x += 2.2F;
        roughness += 0.08F;
    }
    return scene;
}

}  // namespace example
