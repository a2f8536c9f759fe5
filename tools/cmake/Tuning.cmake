# The flags for the two builds of tools/build-release: "train" counts what runs, and "use" optimizes by those counts.
#
# They are for the C++ libraries alone, where nearly all of a cook's time goes. Beside those, the tool's own code would
# look cold, and be made small instead of quick.

if(NOT CMAKE_CXX_COMPILER_ID STREQUAL "GNU" OR NOT SHADERC_COOK_LIBRARY_SOURCES)
  message(FATAL_ERROR "SHADERC_COOK_TUNING needs g++ and SHADERC_COOK_LIBRARY_SOURCES. Run tools/build-release.")
endif()

if(SHADERC_COOK_TUNING STREQUAL "train")
  set(SHADERC_COOK_LIBRARY_OPTIONS -fprofile-generate)
  add_link_options(-fprofile-generate)
else()
  # Users bring GLSL that the training did not, so code that never ran is still optimized for speed.
  set(SHADERC_COOK_LIBRARY_OPTIONS -fprofile-use -fprofile-partial-training -Wno-missing-profile)
  if(NOT MINGW)
    list(APPEND SHADERC_COOK_LIBRARY_OPTIONS -flto)
    add_link_options(-flto=auto -Wno-odr)  # Each library has its own edition of SPIR-V's enums.
  endif()
endif()
if(LINUX)
  # Exceptions go by the linker's index. Otherwise each start registers all unwind tables, and the first throw sorts them.
  add_link_options(-static LINKER:--eh-frame-hdr,--defsym=__register_frame_info=0,--defsym=__deregister_frame_info=0)
endif()

# g++ copies the parser's large stack entries with `rep movsq`, which is slow to start. The C library's memcpy is not.
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  set(SHADERC_COOK_GLSLANG_OPTIONS -mstringop-strategy=libcall)
endif()
