add_subdirectory(runtime)
add_subdirectory(vulkan)

if(SHADERC_COOK_BUILD_TOOL)
  foreach(layer platform compiler codegen cache outputs plan workers cook cli)
    add_subdirectory(${layer})
  endforeach()
endif()
