shaderc_cook_layer(codegen
  cpp_text.cpp declarations.cpp embed.cpp header.cpp options.cpp spec_constants.cpp struct_sizes.cpp struct_types.cpp)
