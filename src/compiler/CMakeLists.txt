# A version number does not change with every edit, so caches are also keyed on all of the source code.
file(GLOB_RECURSE shaping_sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/include/*.hpp ${PROJECT_SOURCE_DIR}/src/*.?pp)
set(identity ${CMAKE_CURRENT_BINARY_DIR}/build_identity.cpp)
add_custom_command(OUTPUT ${identity}
  COMMAND ${CMAKE_COMMAND} "-DSOURCES=${shaping_sources}" -DVERSION=${PROJECT_VERSION} -DOUTPUT=${identity}
          -P ${PROJECT_SOURCE_DIR}/tools/cmake/BuildIdentity.cmake
  DEPENDS ${shaping_sources} ${PROJECT_SOURCE_DIR}/tools/cmake/BuildIdentity.cmake
  VERBATIM)
set_source_files_properties(${identity} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

shaderc_cook_layer(compiler
  ${identity} compile.cpp constant_expressions.cpp digest.cpp frontend.cpp includer.cpp info_log.cpp instructions.cpp
  line_directives.cpp options.cpp parsed_module.cpp pointer_steps.cpp reflect.cpp reflect_constants.cpp
  reflect_layouts.cpp reflect_linkage.cpp reflect_variables.cpp repairs.cpp shield.cpp source.cpp spirv_tools.cpp
  toolchain.cpp)
target_include_directories(shaderc_cook_compiler SYSTEM PRIVATE ${SHADERC_COOK_XXHASH_INCLUDE_DIR})
target_link_libraries(shaderc_cook_compiler PUBLIC shaderc_cook_platform
  PRIVATE glslang::SPIRV glslang::glslang glslang::glslang-default-resource-limits SPIRV-Tools-opt spirv-cross-core)
