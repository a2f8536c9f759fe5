add_executable(shaderc-cook-training main.cpp ../benchmark/generator.cpp)
shaderc_cook_own_target(shaderc-cook-training)
target_link_libraries(shaderc-cook-training PRIVATE shaderc_cook_plan shaderc_cook_workers)
