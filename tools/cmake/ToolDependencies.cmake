# The libraries that only the tool and the compiler library need.

if(SHADERC_COOK_LIBRARY_SOURCES)
  find_package(Threads REQUIRED)
  include(${CMAKE_CURRENT_LIST_DIR}/LibrariesFromSource.cmake)
else()
  include(${CMAKE_CURRENT_LIST_DIR}/CompilerDependencies.cmake)
endif()

find_package(CLI11 2.1 REQUIRED)
if(NOT TARGET nlohmann_json::nlohmann_json)
  find_package(nlohmann_json 3.11 REQUIRED)
endif()
if(NOT TARGET CURL::libcurl)
  find_package(CURL 7.87 REQUIRED)
endif()
if(SHADERC_COOK_FAST_START AND LINUX AND NOT TARGET mimalloc-static)
  find_package(mimalloc QUIET)
endif()

# Most distributions ship xxHash without a CMake package. Its header alone is enough.
find_path(SHADERC_COOK_XXHASH_INCLUDE_DIR xxhash.h REQUIRED)

# Nor does Debian's libuv have one. The static library is preferred, since loading a shared one slows every run.
if(NOT TARGET uv_a)
  find_path(SHADERC_COOK_LIBUV_INCLUDE_DIR uv.h REQUIRED)
  find_library(SHADERC_COOK_LIBUV_LIBRARY NAMES uv_a libuv.a libuv uv REQUIRED)
  add_library(uv_a INTERFACE IMPORTED)
  target_include_directories(uv_a INTERFACE ${SHADERC_COOK_LIBUV_INCLUDE_DIR})
  target_link_libraries(uv_a INTERFACE ${SHADERC_COOK_LIBUV_LIBRARY} Threads::Threads ${CMAKE_DL_LIBS}
                                       "$<$<BOOL:${WIN32}>:dbghelp;iphlpapi;ole32;psapi;userenv;ws2_32>")
endif()
