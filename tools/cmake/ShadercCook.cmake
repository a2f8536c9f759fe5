#[[
shaderc_cook(<name> SOURCES <file or folder>... | MANIFEST <file>
             [OUTPUT_DIR <dir>] [INCLUDE_DIRS <dir>...] [DEFINES <name[=value]>...]
             [TARGET_ENV <env>] [OPTIMIZE none|performance|size] [DEBUG <bool>|source|nonsemantic]
             [CACHE_DIR <dir>] [HEADER <file>] [EMBED <file>] [NAMESPACE <name>]
             [INSTALL_DESTINATION <dir>] [INSTALL_COMPONENT <name>] [OPTIONS <argument>...] [EXCLUDE_FROM_ALL])

Makes the target <name>, which cooks all these shaders in one run. docs/cmake.md describes each argument.

The cook runs on every build. A depfile cannot see a new shader or a header that shadows another, and a run with
nothing to do takes milliseconds and rewrites nothing.
#]]
include_guard(GLOBAL)
cmake_policy(PUSH)
cmake_policy(VERSION 3.25)

# Paths count from <base>, except those that a generator expression starts.
function(_shaderc_cook_absolute variable base)
  set(paths "")
  foreach(path IN LISTS ${variable})
    if(NOT path MATCHES "^\\$<")
      cmake_path(ABSOLUTE_PATH path BASE_DIRECTORY "${base}")
    endif()
    list(APPEND paths "${path}")
  endforeach()
  set(${variable} "${paths}" PARENT_SCOPE)
endfunction()

# Adds to `arguments` a line "<prefix><value>" for each value that its generator expressions leave. The values travel
# in a target property, where their commas cannot split an expression.
function(_shaderc_cook_add_lines target key prefix)
  set_property(TARGET ${target} PROPERTY SHADERC_COOK_${key} "${arg_${key}}")
  set(values "$<TARGET_GENEX_EVAL:${target},$<TARGET_PROPERTY:${target},SHADERC_COOK_${key}>>")
  set(is_empty "$<STREQUAL:$<JOIN:${values},>,>")
  set(arguments "${arguments}$<$<NOT:${is_empty}>:${prefix}$<JOIN:${values},\n${prefix}>\n>" PARENT_SCOPE)
endfunction()

function(_shaderc_cook_find_tool variable)
  if(SHADERC_COOK_EXECUTABLE)
    set(${variable} "${SHADERC_COOK_EXECUTABLE}" PARENT_SCOPE)
  elseif(TARGET shaderc_cook::cli AND NOT CMAKE_CROSSCOMPILING)
    set(${variable} shaderc_cook::cli PARENT_SCOPE)
  else()
    find_program(SHADERC_COOK_EXECUTABLE shaderc-cook NO_CMAKE_FIND_ROOT_PATH DOC "A shaderc-cook that runs on the host")
    if(NOT SHADERC_COOK_EXECUTABLE)
      message(FATAL_ERROR "shaderc_cook: set SHADERC_COOK_EXECUTABLE to a shaderc-cook that runs on this machine")
    endif()
    set(${variable} "${SHADERC_COOK_EXECUTABLE}" PARENT_SCOPE)
  endif()
endfunction()

# The target that users name. Linking it brings the generated headers, and the embedded modules if there are any.
function(_shaderc_cook_add_library name)
  set(folders "")
  foreach(file IN LISTS arg_HEADER arg_EMBED)
    cmake_path(GET file PARENT_PATH folder)
    list(APPEND folders "$<BUILD_INTERFACE:${folder}>")
  endforeach()
  if(arg_EMBED)
    add_library(${name} STATIC "${arg_EMBED}")
    set_target_properties(${name} PROPERTIES POSITION_INDEPENDENT_CODE ON)
    target_compile_features(${name} PUBLIC cxx_std_17)
  else()
    # With a source file, an interface library is a target that can be built by name.
    add_library(${name} INTERFACE "${CMAKE_CURRENT_LIST_FILE}")
    if(arg_HEADER)
      target_compile_features(${name} INTERFACE cxx_std_17)
    endif()
  endif()
  target_include_directories(${name} INTERFACE ${folders})
  set_target_properties(${name} PROPERTIES EXCLUDE_FROM_ALL ${arg_EXCLUDE_FROM_ALL}
                                           SHADERC_COOK_OUTPUT_DIR "${arg_OUTPUT_DIR}")
endfunction()

function(shaderc_cook name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "EXCLUDE_FROM_ALL"
    "MANIFEST;OUTPUT_DIR;TARGET_ENV;OPTIMIZE;DEBUG;CACHE_DIR;HEADER;EMBED;NAMESPACE;INSTALL_DESTINATION;INSTALL_COMPONENT"
    "SOURCES;INCLUDE_DIRS;DEFINES;OPTIONS")
  if(DEFINED arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "shaderc_cook(${name}): unknown arguments: ${arg_UNPARSED_ARGUMENTS}")
  endif()
  if((DEFINED arg_SOURCES AND DEFINED arg_MANIFEST) OR (NOT DEFINED arg_SOURCES AND NOT DEFINED arg_MANIFEST))
    message(FATAL_ERROR "shaderc_cook(${name}): give either SOURCES or MANIFEST")
  endif()

  get_property(is_multi_config GLOBAL PROPERTY GENERATOR_IS_MULTI_CONFIG)
  set(work_dir "${CMAKE_CURRENT_BINARY_DIR}/${name}.cook")
  if(is_multi_config)
    string(APPEND work_dir "/$<CONFIG>")
  endif()
  if(NOT arg_OUTPUT_DIR)
    set(arg_OUTPUT_DIR "${work_dir}/spv")
  endif()
  if(NOT arg_CACHE_DIR AND NOT DEFINED ENV{SHADERC_COOK_CACHE_DIR})
    set(arg_CACHE_DIR "${CMAKE_BINARY_DIR}/.shaderc-cook")  # One for the project, and not among the outputs.
  endif()
  if(NOT arg_NAMESPACE AND NOT arg_MANIFEST AND (arg_HEADER OR arg_EMBED))
    string(MAKE_C_IDENTIFIER ${name} arg_NAMESPACE)
  endif()
  foreach(key SOURCES MANIFEST INCLUDE_DIRS)
    _shaderc_cook_absolute(arg_${key} "${CMAKE_CURRENT_SOURCE_DIR}")
  endforeach()
  foreach(key OUTPUT_DIR CACHE_DIR)
    _shaderc_cook_absolute(arg_${key} "${CMAKE_CURRENT_BINARY_DIR}")
  endforeach()
  foreach(key HEADER EMBED)
    _shaderc_cook_absolute(arg_${key} "${work_dir}")
  endforeach()
  if(DEFINED arg_DEBUG)
    set(is_mode "$<IN_LIST:${arg_DEBUG},none$<SEMICOLON>source$<SEMICOLON>nonsemantic>")
    set(arg_DEBUG "$<IF:${is_mode},${arg_DEBUG},$<IF:$<BOOL:${arg_DEBUG}>,source,none>>")
  endif()

  set(byproducts ${arg_HEADER} ${arg_EMBED})
  if(arg_EMBED)
    cmake_path(REMOVE_EXTENSION arg_EMBED LAST_ONLY OUTPUT_VARIABLE stem)
    list(APPEND byproducts "${stem}_embedded.hpp")
  endif()

  # The arguments go through a file, where no shell or Make can reinterpret them.
  set(cook ${name}_cook)
  _shaderc_cook_find_tool(tool)
  add_custom_target(${cook} COMMAND "${tool}" "@${work_dir}/arguments.txt" BYPRODUCTS ${byproducts}
                    COMMENT "Cooking ${name}" VERBATIM)
  set(arguments "--quiet\n--owner=${CMAKE_CURRENT_BINARY_DIR}/${name}\n")
  if(MSVC OR CMAKE_GENERATOR MATCHES "Visual Studio")
    string(APPEND arguments "--diagnostics-format=msvc\n")
  endif()
  foreach(pair OUTPUT_DIR:--output= INCLUDE_DIRS:-I DEFINES:-D TARGET_ENV:--target-env= OPTIMIZE:--optimize=
               DEBUG:--debug= CACHE_DIR:--cache-dir= HEADER:--header= EMBED:--embed= NAMESPACE:--namespace=
               OPTIONS: SOURCES: MANIFEST:)
    string(REGEX MATCH "^([A-Z_]+):(.*)" pair "${pair}")
    _shaderc_cook_add_lines(${cook} ${CMAKE_MATCH_1} "${CMAKE_MATCH_2}")
  endforeach()
  file(GENERATE OUTPUT "${work_dir}/arguments.txt" CONTENT "${arguments}")

  _shaderc_cook_add_library(${name})
  add_dependencies(${name} ${cook})

  if(arg_INSTALL_DESTINATION)
    set(component "")
    if(arg_INSTALL_COMPONENT)
      set(component COMPONENT ${arg_INSTALL_COMPONENT})
    endif()
    install(DIRECTORY "${arg_OUTPUT_DIR}/" DESTINATION "${arg_INSTALL_DESTINATION}" ${component} FILES_MATCHING
            REGEX "\\.(spv|reflection\\.json|program\\.json|permutations\\.json)$" PATTERN ".shaderc-cook" EXCLUDE)
  endif()
endfunction()

cmake_policy(POP)
