# Builds the tool's compiled libraries from their sources, as static libraries with the targets that their packages have.

# Adds the folder SHADERC_COOK_<NAME>_SOURCE, which is by default <name> inside SHADERC_COOK_LIBRARY_SOURCES.
function(shaderc_cook_add_library_source name)
  string(MAKE_C_IDENTIFIER "SHADERC_COOK_${name}_SOURCE" variable)
  string(TOUPPER ${variable} variable)
  set(folder "${SHADERC_COOK_LIBRARY_SOURCES}/${name}")
  if(${variable})
    set(folder "${${variable}}")
  endif()
  if(NOT EXISTS "${folder}/CMakeLists.txt")
    message(FATAL_ERROR "${folder} does not hold the sources of ${name}. Run tools/fetch-sources, or set ${variable}.")
  endif()
  add_subdirectory("${folder}" "${PROJECT_BINARY_DIR}/libraries/${name}" EXCLUDE_FROM_ALL SYSTEM)
endfunction()

block()
  set(CMAKE_POLICY_DEFAULT_CMP0077 NEW)  # So that these variables beat the libraries' options.
  set(CMAKE_EXPORT_COMPILE_COMMANDS OFF)
  set(CMAKE_UNITY_BUILD OFF)
  if(MINGW AND CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
    string(APPEND CMAKE_CXX_FLAGS " ${SHADERC_COOK_MINGW_SAFE_CALLS}")
  endif()
  foreach(option BUILD_SHARED_LIBS BUILD_EXTERNAL ENABLE_GLSLANG_BINARIES ENABLE_HLSL ENABLE_OPT ENABLE_SPVREMAPPER
                 LIBUV_BUILD_SHARED MI_BUILD_OBJECT MI_BUILD_SHARED MI_BUILD_TESTS MI_OPT_ARCH SPIRV_CROSS_CLI SPIRV_CROSS_ENABLE_TESTS
                 SPIRV_WERROR)
    set(${option} OFF)
  endforeach()
  foreach(option MI_SKIP_COLLECT_ON_EXIT SKIP_SPIRV_TOOLS_INSTALL SPIRV_CROSS_SKIP_INSTALL SPIRV_SKIP_EXECUTABLES
                 SPIRV_SKIP_TESTS)
    set(${option} ON)
  endforeach()
  get_directory_property(own_options COMPILE_OPTIONS)
  add_compile_options(${SHADERC_COOK_LIBRARY_OPTIONS})
  foreach(name spirv-headers spirv-tools glslang spirv-cross)
    shaderc_cook_add_library_source(${name})
  endforeach()
  set_directory_properties(PROPERTIES COMPILE_OPTIONS "${own_options}")
  shaderc_cook_add_library_source(libuv)
  if(SHADERC_COOK_TUNING AND LINUX)  # Debian's is only a shared library.
    shaderc_cook_add_library_source(mimalloc)
  endif()
endblock()

# Only HTTP and HTTPS, with the system's TLS. An ordinary Linux build loads the system's libcurl instead.
if(WIN32 OR SHADERC_COOK_TUNING)
  block()
    set(CMAKE_POLICY_DEFAULT_CMP0077 NEW)
    set(CMAKE_POLICY_DEFAULT_CMP0126 NEW)
    set(CMAKE_EXPORT_COMPILE_COMMANDS OFF)
    set(CMAKE_UNITY_BUILD ON)
    set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)
    foreach(option BUILD_CURL_EXE BUILD_EXAMPLES BUILD_LIBCURL_DOCS BUILD_MISC_DOCS BUILD_SHARED_LIBS BUILD_TESTING CURL_BROTLI
                   CURL_USE_LIBPSL CURL_USE_LIBSSH2 CURL_USE_PKGCONFIG CURL_ZLIB CURL_ZSTD ENABLE_CURL_MANUAL PICKY_COMPILER
                   USE_LIBIDN2 USE_NGHTTP2)
      set(${option} OFF)
    endforeach()
    foreach(option CURL_DISABLE_ALTSVC CURL_DISABLE_COOKIES CURL_DISABLE_HSTS CURL_DISABLE_INSTALL CURL_DISABLE_NETRC HTTP_ONLY
                   OPENSSL_USE_STATIC_LIBS)
      set(${option} ON)
    endforeach()
    if(WIN32)
      set(CURL_USE_SCHANNEL ON)
    else()
      set(CURL_CA_BUNDLE /etc/ssl/certs/ca-certificates.crt)
    endif()
    shaderc_cook_add_library_source(curl)
  endblock()
endif()

target_compile_options(glslang PRIVATE ${SHADERC_COOK_GLSLANG_OPTIONS})

# Each file of the optimizer and the validator parses the same large headers, which was most of their build time.
get_target_property(spirv_tools_folder SPIRV-Tools-static SOURCE_DIR)
target_precompile_headers(SPIRV-Tools-opt PRIVATE ${spirv_tools_folder}/opt/pass.h)
target_precompile_headers(SPIRV-Tools-static PRIVATE ${spirv_tools_folder}/val/validation_state.h)

# In glslang's source tree this header lies elsewhere than in its package.
set(forwarding ${PROJECT_BINARY_DIR}/libraries/include)
file(CONFIGURE OUTPUT ${forwarding}/glslang/SPIRV/GlslangToSpv.h CONTENT "#include <SPIRV/GlslangToSpv.h>\n")
target_include_directories(SPIRV INTERFACE $<BUILD_INTERFACE:${forwarding}>)
