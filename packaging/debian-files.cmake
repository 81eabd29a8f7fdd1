# CPack runs this on the staged files, to give them the forms that Debian's policy asks for.
set(share ${CPACK_TEMPORARY_DIRECTORY}${CPACK_PACKAGING_INSTALL_PREFIX}/share)
if(CPACK_GENERATOR STREQUAL DEB)
  file(COPY_FILE ${share}/doc/inlay/LICENSE ${share}/doc/inlay/copyright)
  file(COPY_FILE ${share}/doc/inlay/CHANGELOG.md ${share}/doc/inlay/changelog)
  execute_process(COMMAND gzip -9n ${share}/doc/inlay/changelog ${share}/man/man1/inlay.1
                  COMMAND_ERROR_IS_FATAL ANY)
endif()
