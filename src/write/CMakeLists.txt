inlay_folder(write)
target_compile_definitions(inlay_write PRIVATE INLAY_VERSION="${PROJECT_VERSION}")

# The manual's page of rules becomes an array in C. A checkout may have given it CRLF.
set(page ${PROJECT_SOURCE_DIR}/docs/rules.md)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${page})
file(READ ${page} digits HEX)
string(REGEX REPLACE "(..)" "'\\\\x\\1'," bytes "${digits}")
string(REPLACE "'\\x0d'," "" bytes "${bytes}")
file(CONFIGURE OUTPUT rules_page.c CONTENT "const char rules_page[] = {@bytes@ 0};\n" @ONLY)
target_sources(inlay_write PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/rules_page.c)
