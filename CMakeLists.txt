cmake_minimum_required(VERSION 3.21)
project(inlay VERSION 0.1.0 LANGUAGES C
        DESCRIPTION "check, compile and translate assembly inside C")

option(INLAY_COMMAND "Build the inlay command as well as the library" ON)
include(CMakeDependentOption)
cmake_dependent_option(INLAY_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL} INLAY_COMMAND OFF)
option(INLAY_INSTALL "Add the rules that install inlay" ${PROJECT_IS_TOP_LEVEL})
option(INLAY_WERROR "Treat compiler warnings as errors" OFF)
option(INLAY_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_C_VISIBILITY_PRESET hidden)

add_compile_options(-Wall -Wextra -Wshadow
                    "$<$<COMPILE_LANGUAGE:C>:-Wstrict-prototypes;-Wmissing-prototypes>")
add_compile_definitions(_XOPEN_SOURCE=700 _DEFAULT_SOURCE)
include_directories(src include)
if(INLAY_WERROR)
  add_compile_options(-Werror)
endif()
if(INLAY_SANITIZE)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all)
  add_link_options(-fsanitize=address,undefined)
endif()

include(packaging/inlay-enable.cmake)

# Inside another project, only what that project uses is built.
if(NOT PROJECT_IS_TOP_LEVEL AND NOT INLAY_INSTALL AND NOT INLAY_TESTS)
  set_property(DIRECTORY PROPERTY EXCLUDE_FROM_ALL ON)
endif()

function(inlay_folder folder)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/${folder}/*.c)
  add_library(inlay_${folder} OBJECT ${sources})
endfunction()

inlay_folder(base)
inlay_folder(syntax)
add_subdirectory(src/isa)
inlay_folder(assemble)
# Paired into one vector store, a scanner's two cursors are slow to read back for the next token.
foreach(part syntax isa assemble)
  target_compile_options(inlay_${part} PRIVATE -fno-tree-slp-vectorize)
endforeach()
add_library(inlay_core STATIC)
target_link_libraries(inlay_core PRIVATE inlay_base inlay_syntax inlay_isa inlay_assemble)
inlay_folder(jit)
add_library(inlay_runtime STATIC)
target_link_libraries(inlay_runtime PRIVATE inlay_jit)
target_link_libraries(inlay_core INTERFACE inlay_runtime)

# Each part of libinlay is joined into one object in which only the public names stay global, so
# that inner names cannot collide with those of a program. Debuggers look for __jit_debug_*.
foreach(part core runtime)
  add_custom_command(
    OUTPUT ${part}.o
    COMMAND ${CMAKE_C_COMPILER} -r -nostdlib -o ${part}.o
            -Wl,--whole-archive $<TARGET_FILE:inlay_${part}> -Wl,--no-whole-archive -lgcc
    COMMAND ${CMAKE_OBJCOPY} --wildcard --keep-global-symbol=inlay_*
            --keep-global-symbol=__jit_debug_* ${part}.o
    DEPENDS inlay_${part}
    VERBATIM)
endforeach()
add_library(libinlay STATIC core.o runtime.o)
add_library(inlay::inlay ALIAS libinlay)
set_target_properties(libinlay PROPERTIES OUTPUT_NAME inlay LINKER_LANGUAGE C)
target_include_directories(libinlay INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)

# A project that includes inlay may want only the library, and so may lack what the command needs.
if(INLAY_COMMAND)
  if(PROJECT_IS_TOP_LEVEL)
    set(required REQUIRED)
  else()
    set(required "")
  endif()
  find_library(JANSSON_LIBRARY jansson ${required})
  find_path(LIBCLANG_INCLUDE_DIRECTORY clang-c/Index.h ${required}
    HINTS /usr/lib/llvm-22/include /usr/lib/llvm/22/include /usr/lib64/llvm22/include)
endif()
if(NOT INLAY_COMMAND OR NOT JANSSON_LIBRARY OR NOT LIBCLANG_INCLUDE_DIRECTORY)
  include(packaging/install.cmake)
  return()
endif()

find_package(Threads REQUIRED)
inlay_folder(block)
inlay_folder(contract)
inlay_folder(c)
add_subdirectory(src/clang)
inlay_folder(read)
inlay_folder(repair)
add_subdirectory(src/write)
inlay_folder(launch)
add_library(inlay_tools STATIC)
target_link_libraries(inlay_tools
  PRIVATE inlay_block inlay_contract inlay_c inlay_clang inlay_read inlay_repair inlay_write
          inlay_launch
  PUBLIC inlay_core ${JANSSON_LIBRARY} Threads::Threads ${CMAKE_DL_LIBS})

file(GLOB command_sources CONFIGURE_DEPENDS src/cli/*.c)
add_executable(inlay ${command_sources})
target_compile_definitions(inlay PRIVATE INLAY_VERSION="${PROJECT_VERSION}")
target_link_libraries(inlay PRIVATE inlay_tools)
add_executable(inlay::command ALIAS inlay)
# The command looks for the library's headers beside itself.
if(NOT PROJECT_BINARY_DIR STREQUAL PROJECT_SOURCE_DIR)
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/include ${PROJECT_BINARY_DIR}/include SYMBOLIC)
endif()
include(packaging/install.cmake)

if(INLAY_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
