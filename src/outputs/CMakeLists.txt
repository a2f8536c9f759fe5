shaderc_cook_layer(outputs
  file_table.cpp findings.cpp ledger.cpp ledger_orphans.cpp output_kinds.cpp planned_paths.cpp record.cpp strays.cpp
  write_guard.cpp)
target_link_libraries(shaderc_cook_outputs PUBLIC shaderc_cook_plan shaderc_cook_cache)
