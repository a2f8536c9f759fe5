shaderc_cook_layer(workers
  disk_sources.cpp pool.cpp scheduler.cpp service.cpp)
target_link_libraries(shaderc_cook_workers PUBLIC shaderc_cook_cache)
