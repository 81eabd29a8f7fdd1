# FOLDER/BEHAVIOUR_test.c is a cmocka program and FOLDER/BEHAVIOUR_test.py a unittest script. ctest
# knows either as FOLDER/BEHAVIOUR, and the program's build target is FOLDER_BEHAVIOUR_test.
find_package(Python3 3.9 REQUIRED COMPONENTS Interpreter)
find_library(CMOCKA_LIBRARY cmocka REQUIRED)
find_library(ZYDIS_LIBRARY Zydis REQUIRED)
enable_language(CXX)
find_path(LLVM_MC_INCLUDE_DIRECTORY llvm/MC/MCInstrDesc.h HINTS /usr/lib/llvm-22/include REQUIRED)
find_library(LLVM_MC_LIBRARY LLVM-22 HINTS /usr/lib/llvm-22/lib REQUIRED)

add_executable(describe_functions contract/driver/describe_functions.c)
target_link_libraries(describe_functions PRIVATE inlay_tools)

# libFuzzer needs no coverage to mutate its seeds, so any build can link it. ./dev fuzz adds that.
find_program(CLANG_PROGRAM clang-22 REQUIRED)
execute_process(COMMAND ${CLANG_PROGRAM} -print-runtime-dir
                OUTPUT_VARIABLE clang_runtimes OUTPUT_STRIP_TRAILING_WHITESPACE)
find_library(FUZZER_LIBRARY NAMES clang_rt.fuzzer clang_rt.fuzzer-${CMAKE_SYSTEM_PROCESSOR}
             HINTS ${clang_runtimes} ${clang_runtimes}/../linux REQUIRED)
file(GLOB fuzz_sources CONFIGURE_DEPENDS fuzz/*.c)
add_executable(fuzzer ${fuzz_sources})
target_link_libraries(fuzzer PRIVATE ${FUZZER_LIBRARY} inlay_tools stdc++ m)
target_include_directories(fuzzer SYSTEM PRIVATE ${LIBCLANG_INCLUDE_DIRECTORY})
foreach(wrapped stat file_read unit_parse_text workers_ask workers_remark workers_ask_nothing)
  target_link_options(fuzzer PRIVATE LINKER:--wrap=${wrapped})
endforeach()

set(core_folders base syntax isa assemble)
set(environment
    INLAY=$<TARGET_FILE:inlay>
    INLAY_BUILD=${PROJECT_BINARY_DIR}
    INLAY_LIBRARY=$<TARGET_FILE:libinlay>
    INLAY_DESCRIBE_FUNCTIONS=$<TARGET_FILE:describe_functions>
    INLAY_FUZZER=$<TARGET_FILE:fuzzer>
    INLAY_SANITIZED=$<BOOL:${INLAY_SANITIZE}>
    PYTHONPATH=${CMAKE_CURRENT_SOURCE_DIR}/support
    PYTHONDONTWRITEBYTECODE=1
    # A sanitizer's report must not look like one of inlay's own exit statuses.
    ASAN_OPTIONS=exitcode=99:allocator_may_return_null=1
    UBSAN_OPTIONS=exitcode=99:print_stacktrace=1)

# What the programs of a folder link: its other sources, built once, and the code under test.
function(add_helpers folder)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.c support/*.c)
  list(FILTER sources EXCLUDE REGEX "_test\\.c$")
  set(helpers ${folder}_helpers)
  if(sources)
    add_library(${helpers} STATIC ${sources})
    set(scope PUBLIC)
  else()
    add_library(${helpers} INTERFACE)
    set(scope INTERFACE)
  endif()
  target_include_directories(${helpers} ${scope} ${CMAKE_CURRENT_SOURCE_DIR})
  target_include_directories(${helpers} SYSTEM ${scope} ${PROJECT_BINARY_DIR}/src/isa) # the tables
  target_compile_definitions(${helpers} ${scope} INLAY_SOURCE_DIRECTORY="${PROJECT_SOURCE_DIR}")
  if(folder IN_LIST core_folders)
    target_link_libraries(${helpers} ${scope} inlay_core ${CMOCKA_LIBRARY})
  else()
    target_link_libraries(${helpers} ${scope} inlay_tools ${CMOCKA_LIBRARY})
  endif()
endfunction()

function(add_program_test folder behaviour)
  set(program ${folder}_${behaviour}_test)
  if(NOT TARGET ${folder}_helpers)
    add_helpers(${folder})
  endif()
  add_executable(${program} ${folder}/${behaviour}_test.c)
  target_link_libraries(${program} PRIVATE ${folder}_helpers)
  if(behaviour MATCHES zydis)
    target_link_libraries(${program} PRIVATE ${ZYDIS_LIBRARY})
  elseif(behaviour STREQUAL llvm)
    target_sources(${program} PRIVATE ${folder}/llvm_mc.cpp)
    target_compile_features(${program} PRIVATE cxx_std_17)
    target_include_directories(${program} SYSTEM PRIVATE ${LLVM_MC_INCLUDE_DIRECTORY})
    target_link_libraries(${program} PRIVATE ${LLVM_MC_LIBRARY})
  endif()
  add_test(NAME ${folder}/${behaviour} COMMAND ${program})
endfunction()

file(GLOB tests CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */*_test.c */*_test.py)
foreach(test IN LISTS tests)
  string(REGEX MATCH "^(.+)/(.+)_test\\.(c|py)$" test "${test}")
  set(name ${CMAKE_MATCH_1}/${CMAKE_MATCH_2})
  if(CMAKE_MATCH_3 STREQUAL c)
    add_program_test(${CMAKE_MATCH_1} ${CMAKE_MATCH_2})
  else()
    add_test(NAME ${name} COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/${test})
  endif()
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "${environment}")
endforeach()
