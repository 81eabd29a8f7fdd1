# Only libclang's headers are needed to build. The library is loaded when a command first asks.
cmake_path(GET LIBCLANG_INCLUDE_DIRECTORY PARENT_PATH llvm_prefix)

inlay_folder(clang)
target_include_directories(inlay_clang SYSTEM PRIVATE ${LIBCLANG_INCLUDE_DIRECTORY})
target_compile_definitions(inlay_clang PRIVATE _GNU_SOURCE INLAY_LLVM_PREFIX="${llvm_prefix}")
target_link_libraries(inlay_clang PUBLIC ${JANSSON_LIBRARY} ${CMAKE_DL_LIBS})
