shaderc_cook_layer(platform
  backlog.cpp curl_library.cpp descriptor.cpp disk_names.cpp event_loop.cpp files.cpp folder_tree.cpp folders.cpp
  http.cpp jobserver.cpp machine.cpp paths.cpp worker_process.cpp worker_service.cpp)
target_link_libraries(shaderc_cook_platform PUBLIC Threads::Threads PRIVATE uv_a)
target_include_directories(shaderc_cook_platform SYSTEM PRIVATE ${SHADERC_COOK_UTFCPP_INCLUDE_DIR})

if(LINUX AND NOT SHADERC_COOK_TUNING)
  target_compile_definitions(shaderc_cook_platform PRIVATE SHADERC_COOK_LOADS_CURL)
  target_include_directories(shaderc_cook_platform SYSTEM PRIVATE ${CURL_INCLUDE_DIRS})
else()
  target_link_libraries(shaderc_cook_platform PRIVATE CURL::libcurl)
  target_compile_definitions(shaderc_cook_platform PRIVATE $<$<BOOL:${LINUX}>:SHADERC_COOK_STATIC_GLIBC>)
endif()

if(WIN32)
  target_sources(shaderc_cook_platform PRIVATE windows/job_tokens.cpp windows/system.cpp windows/workers.cpp)
  target_link_libraries(shaderc_cook_platform PRIVATE advapi32 psapi shell32)
else()
  target_sources(shaderc_cook_platform PRIVATE posix/job_tokens.cpp posix/system.cpp posix/workers.cpp)
endif()

if(APPLE)
  target_sources(shaderc_cook_platform PRIVATE macos/system.cpp)
endif()

if(LINUX)
  target_sources(shaderc_cook_platform PRIVATE
    linux/cpu_quota.cpp linux/file_events.cpp linux/system.cpp linux/warm_copy.cpp linux/workers.cpp)
else()
  target_sources(shaderc_cook_platform PRIVATE not_linux/file_events.cpp not_linux/warm_copy.cpp)
endif()
