shaderc_cook_layer(platform
  cpu_quota.cpp event_loop.cpp file_events.cpp files.cpp folder_tree.cpp folders.cpp linux/warm_copy.cpp
  linux/workers.cpp machine.cpp paths.cpp posix/workers.cpp worker_process.cpp worker_service.cpp)
target_link_libraries(shaderc_cook_platform PUBLIC Threads::Threads PRIVATE uv_a)
