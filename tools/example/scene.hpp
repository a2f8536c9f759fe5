// What is drawn: a row of balls on a floor. Its data is in the structs of the generated header.
#pragma once

#include <vector>

#include "shaders.hpp"

namespace example {

/// What all the permutations of the manifest's program "lit" have in common.
namespace lit = shaders::programs::lit;

/// In the order of the vertex shader's inputs.
struct Vertex {
    std::array<float, 3> position;
    std::array<float, 3> normal;
    std::array<float, 4> tangent;
    std::array<float, 2> uv;
};

struct Ball {
    lit::Object object;
    lit::Material material;
};

struct Scene {
    lit::Frame frame;
    lit::Lights lights;
    std::vector<Vertex> triangles;  ///< Of a ball with radius 1.
    std::vector<Ball> balls;        ///< The first is very flat, and is the floor.
};

Scene make_scene(float aspect);

}  // namespace example
