if(NOT TARGET nlohmann_json::nlohmann_json)
  find_package(nlohmann_json 3.11 REQUIRED)
endif()

shaderc_cook_public_library(runtime
  bindings.cpp block_comparison.cpp diff.cpp document.cpp json_tree.cpp layout_overrides.cpp link.cpp
  link_declarations.cpp link_linkage.cpp link_stages.cpp lookup.cpp permutations.cpp program.cpp sidecar.cpp strings.cpp text.cpp value_type.cpp)
target_link_libraries(shaderc_cook_runtime PRIVATE $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
