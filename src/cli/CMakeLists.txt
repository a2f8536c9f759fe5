add_executable(shaderc_cook_cli
  argument_files.cpp arguments.cpp bazel_worker.cpp console.cpp cook_command.cpp cook_options.cpp glslc_flags.cpp
  inspect.cpp main.cpp repeated_diagnostics.cpp report.cpp sharing_options.cpp stage_commands.cpp)
add_executable(shaderc_cook::cli ALIAS shaderc_cook_cli)
shaderc_cook_own_target(shaderc_cook_cli)
set_target_properties(shaderc_cook_cli PROPERTIES OUTPUT_NAME shaderc-cook EXPORT_NAME cli)
target_link_libraries(shaderc_cook_cli PRIVATE shaderc_cook_cook CLI11::CLI11 nlohmann_json::nlohmann_json)

if(SHADERC_COOK_FAST_START AND LINUX)
  if(TARGET mimalloc-static)
    target_link_libraries(shaderc_cook_cli PRIVATE mimalloc-static)
  elseif(TARGET mimalloc)
    target_link_libraries(shaderc_cook_cli PRIVATE mimalloc)
  endif()
  # Relocating and binding libraries takes a good part of a run with nothing to do. A shared glslang brings its own
  # C++ library, and a process must not have two.
  get_target_property(glslang_type glslang::glslang TYPE)
  if(glslang_type STREQUAL "STATIC_LIBRARY")
    target_link_options(shaderc_cook_cli PRIVATE -static-libstdc++ -static-libgcc -no-pie -Wl,--gc-sections,--as-needed)
  endif()
endif()
