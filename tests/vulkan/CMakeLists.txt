find_package(Vulkan REQUIRED)
find_package(Threads REQUIRED)

add_library(shaderc_cook_test_gpu STATIC gpu.cpp gpu_device.cpp)
shaderc_cook_own_target(shaderc_cook_test_gpu)
target_include_directories(shaderc_cook_test_gpu PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(shaderc_cook_test_gpu PUBLIC shaderc_cook_vulkan Vulkan::Vulkan
                                            PRIVATE GTest::gtest ${CMAKE_DL_LIBS})

shaderc_cook_test(vulkan_tests
  descriptions_test.cpp driver_test.cpp engine_layouts_test.cpp graphics.cpp layout_cache_test.cpp
  link_differential_test.cpp pipeline_helpers_test.cpp random_pipelines.cpp samples_test.cpp)
target_link_libraries(vulkan_tests PRIVATE shaderc_cook_test_gpu shaderc_cook_vulkan Vulkan::Vulkan Threads::Threads)
