# What shaderc_cook::compiler links. The installed package includes this too, when that component is asked for.

# Debian's glslang package does not find its own dependencies, so these come first.
find_package(Threads REQUIRED)
find_package(SPIRV-Tools REQUIRED)
find_package(SPIRV-Tools-opt REQUIRED)
find_package(glslang REQUIRED)
find_package(spirv_cross_core REQUIRED)
