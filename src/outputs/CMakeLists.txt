shaderc_cook_layer(outputs
  comparison.cpp file_table.cpp findings.cpp freshness.cpp history.cpp orphans.cpp output_folder.cpp output_kinds.cpp
  planned_paths.cpp record.cpp strays.cpp verify.cpp write_guard.cpp)
target_link_libraries(shaderc_cook_outputs PUBLIC shaderc_cook_cache shaderc_cook_codegen)
