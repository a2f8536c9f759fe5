shaderc_cook_layer(plan
  collisions.cpp glob.cpp inputs.cpp manifest.cpp manifest_defines.cpp manifest_objects.cpp manifest_programs.cpp
  name_pattern.cpp naming.cpp permutation_search.cpp plan.cpp plan_programs.cpp program_slots.cpp rules.cpp
  set_shares.cpp settings.cpp source_finder.cpp)
target_link_libraries(shaderc_cook_plan PUBLIC shaderc_cook_outputs)
