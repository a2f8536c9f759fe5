# A version number does not change with every edit, so caches are also keyed on all of the source code.
file(GLOB_RECURSE shaping_sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/include/*.hpp ${PROJECT_SOURCE_DIR}/src/*.?pp)
set(identity ${CMAKE_CURRENT_BINARY_DIR}/build_identity.cpp)
add_custom_command(OUTPUT ${identity}
  COMMAND ${CMAKE_COMMAND} -DTOP=${PROJECT_SOURCE_DIR} -DVERSION=${PROJECT_VERSION} -DOUTPUT=${identity}
          -P ${PROJECT_SOURCE_DIR}/tools/cmake/BuildIdentity.cmake
  DEPENDS ${shaping_sources} ${PROJECT_SOURCE_DIR}/tools/cmake/BuildIdentity.cmake
  VERBATIM)
set_source_files_properties(${identity} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

shaderc_cook_public_library(compiler
  ${identity} compile.cpp entry_points.cpp glsl/configured_shader.cpp glsl/frontend.cpp glsl/include_scan.cpp
  glsl/includer.cpp glsl/info_log.cpp glsl/line_directives.cpp glsl/preprocessed_text.cpp glsl/repairs.cpp
  glsl/resource_limits.cpp glsl/shield.cpp instructions.cpp library.cpp mentions.cpp options.cpp pointer_steps.cpp
  reflect/constant_expressions.cpp reflect/constants.cpp reflect/layouts.cpp reflect/linkage.cpp
  reflect/parsed_module.cpp reflect/reflect.cpp reflect/thin_functions.cpp reflect/variables.cpp source.cpp
  spirv_tools.cpp toolchain.cpp)
target_link_libraries(shaderc_cook_compiler PUBLIC shaderc_cook_runtime
  PRIVATE glslang::SPIRV glslang::glslang glslang::glslang-default-resource-limits SPIRV-Tools-opt spirv-cross-core)
