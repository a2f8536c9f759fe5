# Install rules, the CMake package and CPack. The installed tree can be moved.
include(CMakePackageConfigHelpers)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/shaderc-cook)
set(parts runtime vulkan cli)
if(NOT SHADERC_COOK_LIBRARY_SOURCES)  # Otherwise what it links would have no package to be found in.
  list(APPEND parts compiler)
endif()
foreach(part IN LISTS parts)
  if(TARGET shaderc_cook_${part})
    install(TARGETS shaderc_cook_${part} EXPORT shaderc_cook_${part})
    install(EXPORT shaderc_cook_${part} FILE ${part}-targets.cmake NAMESPACE shaderc_cook:: DESTINATION ${package_dir})
  endif()
endforeach()

if(TARGET shaderc_cook_cli)
  # A glslang from the Vulkan SDK or conda is a shared library outside the loader's path.
  set_target_properties(shaderc_cook_cli PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
  if(SHADERC_COOK_TUNED_TOOL)
    set(installed "\$ENV{DESTDIR}\${CMAKE_INSTALL_PREFIX}/${CMAKE_INSTALL_BINDIR}/$<TARGET_FILE_NAME:shaderc_cook_cli>")
    install(CODE "execute_process(COMMAND [==[${CMAKE_STRIP}]==] -o \"${installed}\" [==[${SHADERC_COOK_TUNED_TOOL}]==]
                                  COMMAND_ERROR_IS_FATAL ANY)")
  endif()
  install(FILES docs/shaderc-cook.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
endif()

install(DIRECTORY include/shaderc_cook TYPE INCLUDE)
install(DIRECTORY docs/schemas DESTINATION ${CMAKE_INSTALL_DATADIR}/shaderc-cook)
install(FILES tools/bazel/shaderc_cook.bzl DESTINATION ${CMAKE_INSTALL_DATADIR}/shaderc-cook)
# The manual, and all that it links to, as they lie in the source tree.
install(DIRECTORY docs include shaders TYPE DOC PATTERN "*.1" EXCLUDE PATTERN ".*" EXCLUDE)
install(DIRECTORY tools/example DESTINATION ${CMAKE_INSTALL_DOCDIR}/tools)
install(PROGRAMS tools/recompute_hash.py DESTINATION ${CMAKE_INSTALL_DOCDIR}/tools)
install(DIRECTORY tests/consumer tests/golden DESTINATION ${CMAKE_INSTALL_DOCDIR}/tests)
install(FILES tests/linux-only.txt DESTINATION ${CMAKE_INSTALL_DOCDIR}/tests)
install(FILES README.md CHANGELOG.md TYPE DOC)

configure_package_config_file(tools/cmake/shaderc-cook-config.cmake.in ${PROJECT_BINARY_DIR}/package/shaderc-cook-config.cmake
                              INSTALL_DESTINATION ${package_dir})
# Independent of the architecture, so that a cross-compiling project can find the host's tool.
write_basic_package_version_file(${PROJECT_BINARY_DIR}/package/shaderc-cook-config-version.cmake
                                 COMPATIBILITY SameMajorVersion ARCH_INDEPENDENT)
install(DIRECTORY ${PROJECT_BINARY_DIR}/package/ DESTINATION ${package_dir})
install(FILES tools/cmake/CompilerDependencies.cmake tools/cmake/ShadercCook.cmake tools/cmake/VulkanHeaders.cmake
        DESTINATION ${package_dir})

if(PROJECT_IS_TOP_LEVEL)
  if(WIN32)
    set(CPACK_GENERATOR ZIP)
  elseif(LINUX)
    set(CPACK_GENERATOR TGZ DEB)
  else()
    set(CPACK_GENERATOR TGZ)
  endif()
  set(CPACK_PACKAGE_CONTACT "The shaderc-cook maintainers")
  set(CPACK_PACKAGE_VENDOR shaderc-cook)
  set(CPACK_PACKAGE_DESCRIPTION "Includes the runtime, Vulkan and compiler libraries, and the shaderc_cook() CMake function.")
  set(CPACK_STRIP_FILES ON)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SECTION devel)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "ca-certificates, libcurl4")  # For a remote cache.
  set(CPACK_DEBIAN_PACKAGE_SUGGESTS "cmake (>= 4.4), libvulkan-dev")
  include(CPack)
endif()
