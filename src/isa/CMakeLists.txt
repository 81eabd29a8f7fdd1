# Each instruction set's table is text, which tablegen compiles to C in the build directory.
file(GLOB tablegen_sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/tools/*.c)
add_executable(tablegen ${tablegen_sources})
target_link_libraries(tablegen PRIVATE inlay_base)

file(GLOB sources CONFIGURE_DEPENDS *.c */*.c)
add_library(inlay_isa OBJECT ${sources})
target_include_directories(inlay_isa SYSTEM PUBLIC ${CMAKE_CURRENT_BINARY_DIR})

file(GLOB tables CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */table)
foreach(path IN LISTS tables)
  cmake_path(GET path PARENT_PATH name)
  set(folder ${CMAKE_CURRENT_SOURCE_DIR}/${name}/table)
  set(outputs ${CMAKE_CURRENT_BINARY_DIR}/${name}_table.c ${CMAKE_CURRENT_BINARY_DIR}/${name}_table.h)
  file(GLOB table CONFIGURE_DEPENDS ${folder}/*.txt)
  add_custom_command(
    OUTPUT ${outputs}
    COMMAND tablegen ${folder}/${name}.txt ${outputs}
    DEPENDS tablegen ${table}
    COMMENT "Compiling the ${name} table"
    VERBATIM)
  target_sources(inlay_isa PRIVATE ${outputs})
endforeach()
