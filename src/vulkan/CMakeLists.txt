include(${PROJECT_SOURCE_DIR}/tools/cmake/VulkanHeaders.cmake)
if(NOT TARGET Vulkan::Headers)
  message(STATUS "Vulkan's headers were not found, so shaderc_cook::vulkan is left out")
  return()
endif()

shaderc_cook_public_library(vulkan
  descriptor_pool.cpp descriptor_writes.cpp enums.cpp layout_cache.cpp layout_checks.cpp set_layout_info.cpp
  shader_groups.cpp shader_stages.cpp vertex_input.cpp)
target_link_libraries(shaderc_cook_vulkan PUBLIC shaderc_cook_runtime Vulkan::Headers)
# With no prototypes, a direct call into the loader cannot compile.
target_compile_definitions(shaderc_cook_vulkan PRIVATE VK_NO_PROTOTYPES)
