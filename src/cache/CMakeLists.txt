shaderc_cook_layer(cache
  cache.cpp digest.cpp memory_store.cpp remote_cache.cpp remote_settings.cpp shared_entry.cpp stage_cache.cpp
  vocabularies.cpp)
target_link_libraries(shaderc_cook_cache PUBLIC shaderc_cook_compiler shaderc_cook_platform)
target_include_directories(shaderc_cook_cache SYSTEM PRIVATE ${SHADERC_COOK_XXHASH_INCLUDE_DIR})
