# A small application, as a user would write it. tools/test-package builds it outside the checkout.
cmake_minimum_required(VERSION 4.4)
project(example CXX)

if(SHADERC_COOK_GIT_URL)
  include(FetchContent)
  FetchContent_Declare(shaderc-cook GIT_REPOSITORY ${SHADERC_COOK_GIT_URL} GIT_TAG ${SHADERC_COOK_GIT_TAG})
  FetchContent_MakeAvailable(shaderc-cook)
elseif(SHADERC_COOK_CHECKOUT)
  add_subdirectory(${SHADERC_COOK_CHECKOUT} shaderc-cook)
else()
  find_package(shaderc-cook REQUIRED COMPONENTS runtime vulkan compiler cli)
endif()

shaderc_cook(shaders SOURCES shaders OUTPUT_DIR ${CMAKE_BINARY_DIR}/spv HEADER shaders.hpp)

add_executable(example main.cpp)
target_link_libraries(example PRIVATE shaders shaderc_cook::runtime)

if(TARGET shaderc_cook::compiler)
  add_executable(editor editor.cpp)
  target_link_libraries(editor PRIVATE shaderc_cook::compiler)
endif()

enable_testing()
add_test(NAME example COMMAND example ${CMAKE_BINARY_DIR}/spv)
