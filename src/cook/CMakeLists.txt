shaderc_cook_layer(cook
  cache.cpp cook.cpp depfile.cpp derived.cpp file_table.cpp findings.cpp foreign_reflector.cpp glob.cpp ledger.cpp
  ledger_orphans.cpp manifest.cpp naming.cpp output_kinds.cpp plan.cpp plan_programs.cpp planned_paths.cpp programs.cpp
  record.cpp settings.cpp sources.cpp stages.cpp strays.cpp watch.cpp workers.cpp write_guard.cpp)
target_link_libraries(shaderc_cook_cook PUBLIC shaderc_cook_compiler shaderc_cook_codegen)
