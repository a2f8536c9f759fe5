cmake_minimum_required(VERSION 4.4)
project(shaderc-cook VERSION 0.1.0 DESCRIPTION "Cooks GLSL into SPIR-V with exact, hashed reflection" LANGUAGES CXX)

# No MinGW on Linux has GCC 16 yet.
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 16 AND NOT MINGW)
  message(FATAL_ERROR "shaderc-cook needs GCC 16, and this is ${CMAKE_CXX_COMPILER_VERSION}. See docs/platforms.md.")
endif()
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)

option(SHADERC_COOK_BUILD_TOOL "Build the command-line tool; without it no compiler library is needed" ON)
option(SHADERC_COOK_BUILD_TESTS "Build the tests and the benchmark" ${PROJECT_IS_TOP_LEVEL})
option(SHADERC_COOK_INSTALL "Add install and package rules" ${PROJECT_IS_TOP_LEVEL})
option(SHADERC_COOK_WARNINGS_AS_ERRORS "Fail the build on a compiler warning" OFF)
option(SHADERC_COOK_UNITY_BUILD "Compile each target as one file, which takes a third of the time" ON)
option(SHADERC_COOK_FAST_START "Link the tool for speed: mimalloc if found, and a static C++ library" ON)

set(SHADERC_COOK_LIBRARY_SOURCES "" CACHE PATH
    "A folder with the sources of glslang, SPIRV-Tools, SPIRV-Cross and libuv, to build in place of their packages")
set(SHADERC_COOK_TUNING "" CACHE STRING "Set by tools/build-release: train or use")
set(SHADERC_COOK_TUNED_TOOL "" CACHE FILEPATH
    "What tools/build-release made, for the tests and the packages to take in place of the tool that is built here")

if(PROJECT_IS_TOP_LEVEL)
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
  set(CMAKE_CXX_EXTENSIONS OFF)
endif()

include(GNUInstallDirs)
include(tools/cmake/BuildSettings.cmake)
include(tools/cmake/ShadercCook.cmake)

if(SHADERC_COOK_TUNING)
  include(tools/cmake/Tuning.cmake)
endif()

if(SHADERC_COOK_BUILD_TOOL)
  include(tools/cmake/ToolDependencies.cmake)
endif()

add_subdirectory(src)

if(SHADERC_COOK_TUNING STREQUAL "train" OR (SHADERC_COOK_BUILD_TESTS AND SHADERC_COOK_BUILD_TOOL AND LINUX))
  add_subdirectory(tools/training)
endif()

if(SHADERC_COOK_BUILD_TESTS AND SHADERC_COOK_BUILD_TOOL)
  enable_testing()
  if(LINUX)
    add_subdirectory(tools/benchmark)
    add_subdirectory(tools/example)
    shaderc_cook_own_target(lit-scene)
    target_compile_options(lit-scene PRIVATE -Wno-missing-field-initializers)  # Vulkan's structures are mostly zeros.
  endif()
  add_subdirectory(tests)
endif()

if(SHADERC_COOK_INSTALL)
  include(tools/cmake/Packaging.cmake)
endif()
