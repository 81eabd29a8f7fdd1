# What `cmake --install` and CPack put on a machine. The installed files name each other by
# relative paths, so the tree may be moved.
if(NOT INLAY_INSTALL)
  return()
endif()

set(CMAKE_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
    OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)
set(packaging ${CMAKE_CURRENT_LIST_DIR})

set_target_properties(libinlay PROPERTIES EXPORT_NAME inlay)
install(TARGETS libinlay EXPORT inlay-targets INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/inlay TYPE INCLUDE)
install(FILES README.md CHANGELOG.md LICENSE DESTINATION ${CMAKE_INSTALL_DATAROOTDIR}/doc/inlay)
install(DIRECTORY docs examples DESTINATION ${CMAKE_INSTALL_DATAROOTDIR}/doc/inlay)

foreach(directory BINDIR INCLUDEDIR LIBDIR)
  cmake_path(RELATIVE_PATH CMAKE_INSTALL_FULL_${directory}
             BASE_DIRECTORY ${CMAKE_INSTALL_PREFIX} OUTPUT_VARIABLE RELATIVE_${directory})
endforeach()
cmake_path(RELATIVE_PATH CMAKE_INSTALL_PREFIX BASE_DIRECTORY ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig
           OUTPUT_VARIABLE way_up)
set(prefix "\${pcfiledir}/${way_up}")
configure_file(${packaging}/inlay.pc.in movable/inlay.pc @ONLY)
# pkg-config drops a system directory only if it is spelled plainly. Left in, that -L would hide
# the user's own copies of other libraries. The prefix is not known until installation.
set(prefix /usr)
configure_file(${packaging}/inlay.pc.in system/inlay.pc @ONLY)
install(CODE [[
  set(inlay_pc_kind movable)
  if(CMAKE_INSTALL_PREFIX STREQUAL /usr)
    set(inlay_pc_kind system)
  endif()]])
install(FILES "${PROJECT_BINARY_DIR}/\${inlay_pc_kind}/inlay.pc"
        DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

write_basic_package_version_file(inlay-config-version.cmake COMPATIBILITY SameMinorVersion)
install(EXPORT inlay-targets NAMESPACE inlay:: DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/inlay)
install(FILES ${packaging}/inlay-config.cmake ${packaging}/inlay-enable.cmake
              ${PROJECT_BINARY_DIR}/inlay-config-version.cmake
        DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/inlay)

if(NOT TARGET inlay)
  return()
endif()

set_target_properties(inlay PROPERTIES EXPORT_NAME command)
install(TARGETS inlay EXPORT inlay-targets)

add_custom_command(
  OUTPUT inlay.1 inlay.bash
  COMMAND ${CMAKE_COMMAND} -DINLAY=$<TARGET_FILE:inlay> -DVERSION=${PROJECT_VERSION}
          -DDESCRIPTION=${PROJECT_DESCRIPTION} -P ${packaging}/from-help.cmake
  DEPENDS inlay ${packaging}/from-help.cmake ${packaging}/inlay.1.in ${packaging}/inlay.bash.in
  COMMENT "Writing the man page and bash completion"
  VERBATIM)
add_custom_target(inlay_manual ALL DEPENDS inlay.1 inlay.bash)
install(FILES ${PROJECT_BINARY_DIR}/inlay.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${PROJECT_BINARY_DIR}/inlay.bash RENAME inlay
        DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR DEB)
  set(CPACK_STRIP_FILES ON)
  set(CPACK_PRE_BUILD_SCRIPTS ${packaging}/debian-files.cmake)
  set(CPACK_PACKAGE_CONTACT "The inlay authors" CACHE STRING "The maintainer of the .deb")
  set(CPACK_PACKAGE_DESCRIPTION
      "inlay reads the instructions of inline assembly and holds them against what
the statement declares. It also compiles assembly that needs no constraint
strings, whole functions and JIT templates. This package has the command,
the static library and its headers.")
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SECTION devel)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  # libclang is loaded on demand, and most commands never ask for it or for its headers.
  set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "libclang1-22, libclang-common-22-dev, gcc | c-compiler")
  include(CPack)
endif()
