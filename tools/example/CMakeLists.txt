# The example of docs/getting-started.md. It builds by itself against an installed shaderc-cook too.
cmake_minimum_required(VERSION 4.4)
project(lit-scene CXX)

if(NOT TARGET shaderc_cook::vulkan)
  find_package(shaderc-cook REQUIRED COMPONENTS runtime vulkan cli)
endif()
find_package(Vulkan REQUIRED)
find_package(PNG REQUIRED)

shaderc_cook(lit_scene_shaders MANIFEST ../../shaders/shaderc-cook.json PACK sample.pack HEADER shaders.hpp)

add_executable(lit-scene gpu.cpp main.cpp renderer.cpp scene.cpp)
target_link_libraries(lit-scene PRIVATE lit_scene_shaders shaderc_cook::vulkan Vulkan::Vulkan PNG::PNG)
