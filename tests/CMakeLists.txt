if(SHADERC_COOK_GOOGLETEST_SOURCE)
  set(INSTALL_GTEST OFF CACHE BOOL "")
  add_subdirectory(${SHADERC_COOK_GOOGLETEST_SOURCE} ${PROJECT_BINARY_DIR}/libraries/googletest EXCLUDE_FROM_ALL SYSTEM)
  set_target_properties(gtest gmock gmock_main PROPERTIES UNITY_BUILD OFF)
  foreach(library gtest gmock gmock_main)
    target_compile_options(${library} PRIVATE -O0)
  endforeach()
else()
  find_package(GTest REQUIRED)
endif()
include(GoogleTest)

if(WIN32 AND NOT CMAKE_HOST_WIN32)
  set(drive Z:)  # Wine's name for the whole file system.
endif()

set(tool $<TARGET_FILE:shaderc_cook_cli>)
if(SHADERC_COOK_TUNED_TOOL)
  set(tool ${SHADERC_COOK_TUNED_TOOL})
endif()

add_library(shaderc_cook_test_support STATIC support/process.cpp support/sandbox.cpp)
shaderc_cook_own_target(shaderc_cook_test_support)
target_include_directories(shaderc_cook_test_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_definitions(shaderc_cook_test_support PUBLIC SHADERC_COOK_TOOL="${drive}${tool}"
                                                            SHADERC_COOK_SOURCE_DIR="${drive}${PROJECT_SOURCE_DIR}")
target_link_libraries(shaderc_cook_test_support PUBLIC shaderc_cook_platform PRIVATE uv_a)

set(filter "*")
if(NOT LINUX)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS linux-only.txt)
  file(STRINGS linux-only.txt left_out REGEX "^[A-Z][A-Za-z]*[.]")
  list(TRANSFORM left_out REPLACE " .*" "")
  list(JOIN left_out ":" left_out)
  set(filter "-${left_out}")
endif()

function(shaderc_cook_test name)
  add_executable(${name} ${ARGN})
  shaderc_cook_own_target(${name})
  target_link_libraries(${name} PRIVATE shaderc_cook_test_support GTest::gmock_main)
  # Tests spend their time in other processes, and compile in half the time unoptimized.
  if(MSVC)
    target_compile_options(${name} PRIVATE /Od)
    target_sources(${name} PRIVATE ${PROJECT_SOURCE_DIR}/tests/windows/utf8.manifest)
  else()
    target_compile_options(${name} PRIVATE -O0)
  endif()
  add_dependencies(${name} shaderc_cook_cli)
  gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 TEST_FILTER "${filter}"
                       PROPERTIES TIMEOUT 600 LABELS ${name})
endfunction()

shaderc_cook_test(unit_tests
  cache/shared_entry_test.cpp compiler/library_test.cpp fuzz/parsers.cpp fuzz/seeded_test.cpp outputs/freshness_test.cpp plan/glob_test.cpp
  plan/permutation_search_test.cpp
  platform/paths_test.cpp platform/worker_process_test.cpp runtime/hash_test.cpp runtime/link_test.cpp
  runtime/sidecar_test.cpp support/unit_main.cpp workers/scheduler_test.cpp)
target_link_libraries(unit_tests PRIVATE shaderc_cook_cook)

shaderc_cook_test(tool_tests
  cli/commands_test.cpp cli/glslc_test.cpp cli/options_test.cpp compiler/limits_test.cpp compiler/modules_test.cpp
  compiler/reflection_test.cpp compiler/text_test.cpp cook/cache_test.cpp cook/check_test.cpp cook/freshness_test.cpp
  cook/defines_test.cpp cook/foreign_test.cpp cook/layouts_test.cpp cook/pack_test.cpp cook/permutations_test.cpp cook/reload_test.cpp
  cook/letter_case_test.cpp cook/linking_test.cpp cook/manifest_test.cpp cook/mishaps_test.cpp cook/model_test.cpp
  cook/own_files_test.cpp cook/programs_test.cpp cook/saved_results_test.cpp cook/watch_test.cpp)
target_link_libraries(tool_tests PRIVATE shaderc_cook_plan spirv-cross-core SPIRV-Tools-opt)

if(WIN32)
  target_sources(tool_tests PRIVATE windows/windows_test.cpp)
  set_source_files_properties(windows/windows_test.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endif()

# The example applications, built here too so that warnings and clang-tidy reach them.
add_executable(editor_example consumer/editor.cpp)
shaderc_cook_own_target(editor_example)
target_link_libraries(editor_example PRIVATE shaderc_cook::compiler)
add_test(NAME editor_example COMMAND editor_example)

if(NOT LINUX)
  return()
endif()

shaderc_cook(example_shaders SOURCES consumer/shaders HEADER shaders.hpp NAMESPACE shaders)
add_executable(example consumer/main.cpp)
shaderc_cook_own_target(example)
target_link_libraries(example PRIVATE example_shaders shaderc_cook::runtime)
add_test(NAME example COMMAND example $<TARGET_GENEX_EVAL:example_shaders,$<TARGET_PROPERTY:example_shaders,SHADERC_COOK_OUTPUT_DIR>>)

add_subdirectory(vulkan)

target_sources(tool_tests PRIVATE codegen/generated_test.cpp codegen/layout_property_test.cpp
                                  codegen/pipeline_header_test.cpp
                                  compiler/lengths_property_test.cpp linux/bazel_worker_test.cpp
                                  linux/glslc_peer_test.cpp linux/jobserver_test.cpp linux/pressure_test.cpp
                                  linux/processes_test.cpp linux/remote_cache_test.cpp)
target_link_libraries(tool_tests PRIVATE shaderc_cook_test_gpu)

shaderc_cook_test(integration_tests
  cmake/benchmark_test.cpp cmake/function_test.cpp cmake/recipes_test.cpp docs/example_test.cpp docs/manual_test.cpp)
target_link_libraries(integration_tests PRIVATE shaderc_cook_plan)
target_compile_definitions(integration_tests PRIVATE SHADERC_COOK_BENCHMARK="$<TARGET_FILE:shaderc-cook-benchmark>"
                                                     SHADERC_COOK_EXAMPLE="$<TARGET_FILE:lit-scene>")
add_dependencies(integration_tests shaderc-cook-benchmark lit-scene)

option(SHADERC_COOK_FUZZ "Build the libFuzzer target; needs clang and -fsanitize=fuzzer-no-link in the flags" OFF)
add_library(parsers_fuzzer_entry OBJECT fuzz/entry.cpp)
shaderc_cook_own_target(parsers_fuzzer_entry)
if(SHADERC_COOK_FUZZ)
  add_executable(parsers_fuzzer fuzz/parsers.cpp)
  shaderc_cook_own_target(parsers_fuzzer)
  target_link_libraries(parsers_fuzzer PRIVATE parsers_fuzzer_entry shaderc_cook_cook -fsanitize=fuzzer)
endif()
