add_executable(shaderc-cook-benchmark
  chart.cpp generator.cpp library_rows.cpp main.cpp permutation_rows.cpp programs.cpp results.cpp rows.cpp
  sharing_rows.cpp timing.cpp workspace.cpp)
shaderc_cook_own_target(shaderc-cook-benchmark)
target_compile_definitions(shaderc-cook-benchmark PRIVATE SHADERC_COOK_TOOL="$<TARGET_FILE:shaderc_cook_cli>"
                                                          SHADERC_COOK_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(shaderc-cook-benchmark PRIVATE shaderc_cook_cook spirv-cross-core CLI11::CLI11)
add_dependencies(shaderc-cook-benchmark shaderc_cook_cli)

# Debian's libshaderc fits only the static glslang beside it.
find_library(SHADERC_COOK_LIBSHADERC shaderc_combined)
get_target_property(glslang_type glslang::glslang TYPE)
add_library(shaderc_cook_benchmark_peer OBJECT libshaderc.cpp)
shaderc_cook_own_target(shaderc_cook_benchmark_peer)
target_link_libraries(shaderc_cook_benchmark_peer PRIVATE shaderc_cook_runtime)
set_target_properties(shaderc_cook_benchmark_peer PROPERTIES EXCLUDE_FROM_ALL ON)
if(SHADERC_COOK_LIBSHADERC AND glslang_type STREQUAL "STATIC_LIBRARY" AND NOT SHADERC_COOK_LIBRARY_SOURCES)
  target_link_libraries(shaderc-cook-benchmark PRIVATE shaderc_cook_benchmark_peer ${SHADERC_COOK_LIBSHADERC}
                                                       glslang::SPIRV glslang::glslang SPIRV-Tools-opt)
  target_compile_definitions(shaderc-cook-benchmark PRIVATE SHADERC_COOK_HAS_LIBSHADERC)
endif()
