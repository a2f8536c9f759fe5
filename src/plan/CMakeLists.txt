shaderc_cook_layer(plan
  collisions.cpp glob.cpp inputs.cpp manifest.cpp name_pattern.cpp naming.cpp plan.cpp plan_programs.cpp rules.cpp
  settings.cpp)
target_link_libraries(shaderc_cook_plan PUBLIC shaderc_cook_outputs)
