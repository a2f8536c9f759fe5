add_executable(shaderc-cook-benchmark
  generator.cpp library_rows.cpp libshaderc.cpp main.cpp results.cpp rows.cpp timing.cpp workspace.cpp)
shaderc_cook_own_target(shaderc-cook-benchmark)
target_compile_definitions(shaderc-cook-benchmark PRIVATE SHADERC_COOK_TOOL="$<TARGET_FILE:shaderc_cook_cli>"
                                                          SHADERC_COOK_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(shaderc-cook-benchmark PRIVATE shaderc_cook_cook spirv-cross-core CLI11::CLI11 ${CMAKE_DL_LIBS})
add_dependencies(shaderc-cook-benchmark shaderc_cook_cli)
