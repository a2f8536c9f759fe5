shaderc_cook_layer(workers
  foreign_reflector.cpp pool.cpp)
target_link_libraries(shaderc_cook_workers PUBLIC shaderc_cook_cache)
