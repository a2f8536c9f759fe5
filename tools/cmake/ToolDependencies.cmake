# The libraries that only the tool needs.

# Debian's glslang package does not find its own dependencies, so these come first.
find_package(Threads REQUIRED)
find_package(SPIRV-Tools REQUIRED)
find_package(SPIRV-Tools-opt REQUIRED)
find_package(glslang REQUIRED)
find_package(spirv_cross_core REQUIRED)
find_package(CLI11 2.1 REQUIRED)
if(SHADERC_COOK_FAST_START)
  find_package(mimalloc QUIET)
endif()

# Most distributions ship xxHash without a CMake package. Its header alone is enough.
find_path(SHADERC_COOK_XXHASH_INCLUDE_DIR xxhash.h REQUIRED)
