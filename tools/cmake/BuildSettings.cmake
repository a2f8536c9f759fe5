# Settings for this project's own targets. Nothing here reaches a parent project.

# MinGW's g++ assumes that an inline function keeps the registers that its own copy does. The linker may then pick
# another file's copy, such as an engine's unoptimized one, and the caller crashes or computes a wrong hash.
set(SHADERC_COOK_MINGW_SAFE_CALLS -fno-ipa-ra)

function(shaderc_cook_own_target target)
  # Engines include our public headers, so those keep to C++20.
  target_compile_features(${target} PRIVATE cxx_std_23 INTERFACE cxx_std_20)
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/src)
  set_target_properties(${target} PROPERTIES COMPILE_WARNING_AS_ERROR ${SHADERC_COOK_WARNINGS_AS_ERRORS}
                                             UNITY_BUILD ${SHADERC_COOK_UNITY_BUILD} UNITY_BUILD_BATCH_SIZE 0)
  if(CMAKE_CXX_COMPILER_ID MATCHES "GNU|Clang" AND NOT MSVC)
    target_compile_options(${target} PRIVATE -Wall -Wextra -Wpedantic -Wconversion -Wshadow)
  endif()
  if(MSVC)
    target_compile_options(${target} PRIVATE /W3 /utf-8 /permissive- /bigobj /Zc:__cplusplus /Zc:preprocessor)
  elseif(MINGW AND CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
    target_compile_options(${target} PRIVATE -Wa,-mbig-obj ${SHADERC_COOK_MINGW_SAFE_CALLS})
  endif()
  if(WIN32)
    target_compile_definitions(${target} PRIVATE NOMINMAX NOGDI WIN32_LEAN_AND_MEAN _CRT_SECURE_NO_WARNINGS)
  endif()
endfunction()

# A library that engines link: shaderc_cook::<name>.
function(shaderc_cook_public_library name)
  set(target shaderc_cook_${name})
  add_library(${target} STATIC ${ARGN})
  add_library(shaderc_cook::${name} ALIAS ${target})
  shaderc_cook_own_target(${target})
  target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                                              $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
  set_target_properties(${target} PROPERTIES EXPORT_NAME ${name} POSITION_INDEPENDENT_CODE ON)
  if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
    target_compile_options(${target} PRIVATE -fno-semantic-interposition)
  endif()
endfunction()

# One layer of the tool.
function(shaderc_cook_layer name)
  add_library(shaderc_cook_${name} STATIC ${ARGN})
  shaderc_cook_own_target(shaderc_cook_${name})
  target_link_libraries(shaderc_cook_${name} PUBLIC shaderc_cook_runtime)
endfunction()
