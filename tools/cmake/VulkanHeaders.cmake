# Defines Vulkan::Headers if Vulkan's headers can be found.
if(NOT TARGET Vulkan::Headers)
  find_package(Vulkan QUIET)
endif()

# FindVulkan defines its targets only when it finds the loader too, which this library does not need.
if(NOT TARGET Vulkan::Headers AND Vulkan_INCLUDE_DIR)
  add_library(Vulkan::Headers INTERFACE IMPORTED)
  target_include_directories(Vulkan::Headers INTERFACE ${Vulkan_INCLUDE_DIR})
endif()
