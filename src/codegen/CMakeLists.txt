shaderc_cook_layer(codegen
  cpp_text.cpp embed.cpp header.cpp options.cpp struct_types.cpp)
