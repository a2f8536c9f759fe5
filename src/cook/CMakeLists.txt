shaderc_cook_layer(cook
  cook.cpp depfile.cpp derived.cpp early_history.cpp include_case.cpp inventory.cpp link_modules.cpp listing.cpp
  programs.cpp reflect_modules.cpp remote_stages.cpp saved_results.cpp shared_keys.cpp stage_contents.cpp
  stage_messages.cpp stages.cpp tasks.cpp told_outputs.cpp watch.cpp)
target_link_libraries(shaderc_cook_cook PUBLIC shaderc_cook_plan shaderc_cook_workers)
