cmake_minimum_required(VERSION 3.20)
project(inlay VERSION 0.1.0 LANGUAGES C)

option(INLAY_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(INLAY_WERROR "Treat compiler warnings as errors" OFF)
option(INLAY_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

add_compile_options(-Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes)
add_compile_definitions(_XOPEN_SOURCE=700 _DEFAULT_SOURCE)
include_directories(src include)
if(INLAY_WERROR)
  add_compile_options(-Werror)
endif()
if(INLAY_SANITIZE)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all)
  add_link_options(-fsanitize=address,undefined)
endif()

# Each folder is one library, which links only to folders before it.
function(inlay_folder name folder)
  file(GLOB sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/${folder}/*.c)
  add_library(${name} OBJECT ${sources})
endfunction()

inlay_folder(inlay_base base)
inlay_folder(inlay_syntax syntax)
