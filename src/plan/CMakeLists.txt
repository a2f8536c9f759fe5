shaderc_cook_layer(plan
  glob.cpp manifest.cpp naming.cpp plan.cpp plan_programs.cpp settings.cpp)
target_link_libraries(shaderc_cook_plan PUBLIC shaderc_cook_outputs shaderc_cook_codegen)
