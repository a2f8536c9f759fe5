if(NOT TARGET nlohmann_json::nlohmann_json)
  find_package(nlohmann_json 3.11 REQUIRED)
endif()

# Its CMake package names its target differently from one version to the next, and the header is all there is.
find_path(SHADERC_COOK_UTFCPP_INCLUDE_DIR utf8.h PATH_SUFFIXES utf8cpp REQUIRED)

shaderc_cook_public_library(runtime
  bindings.cpp block_comparison.cpp diff.cpp document.cpp json_tree.cpp layout_overrides.cpp layout_rules.cpp link.cpp
  link_declarations.cpp link_linkage.cpp link_stages.cpp lookup.cpp path_strings.cpp permutations.cpp program.cpp
  shader_groups.cpp shared_sets.cpp sidecar.cpp strings.cpp text.cpp value_type.cpp)
target_link_libraries(shaderc_cook_runtime PRIVATE $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
target_include_directories(shaderc_cook_runtime SYSTEM PRIVATE ${SHADERC_COOK_UTFCPP_INCLUDE_DIR})
