shaderc_cook_layer(platform
  cpu_quota.cpp file_events.cpp files.cpp folder_tree.cpp folders.cpp machine.cpp paths.cpp worker_process.cpp)
target_link_libraries(shaderc_cook_platform PUBLIC Threads::Threads)
