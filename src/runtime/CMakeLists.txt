if(NOT TARGET nlohmann_json::nlohmann_json)
  find_package(nlohmann_json 3.11 REQUIRED)
endif()

# Its CMake package names its target differently from one version to the next, and the header is all there is.
find_path(SHADERC_COOK_UTFCPP_INCLUDE_DIR utf8.h PATH_SUFFIXES utf8cpp REQUIRED)

shaderc_cook_public_library(runtime
  bindings.cpp block_comparison.cpp catalog.cpp cpp_hash.cpp diff.cpp document.cpp input_file.cpp json_tree.cpp
  layout_overrides.cpp layout_rules.cpp link.cpp link_declarations.cpp link_linkage.cpp link_stages.cpp lookup.cpp
  name_parts.cpp pack.cpp pack_format.cpp pack_reader.cpp paged_file.cpp path_strings.cpp permutations.cpp program.cpp
  program_outline.cpp reload.cpp shader_groups.cpp shared_sets.cpp sidecar.cpp store.cpp strings.cpp
  text.cpp value_type.cpp)
target_link_libraries(shaderc_cook_runtime PRIVATE $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
target_include_directories(shaderc_cook_runtime SYSTEM PRIVATE ${SHADERC_COOK_UTFCPP_INCLUDE_DIR})
# By name, so that a project with no compiler enabled can still find the package. The reloader has a thread.
target_link_libraries(shaderc_cook_runtime PRIVATE $<$<PLATFORM_ID:Linux,FreeBSD>:pthread>)
