# find_package(inlay) gives the targets inlay::inlay and inlay::command, and inlay_enable().
include("${CMAKE_CURRENT_LIST_DIR}/inlay-targets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/inlay-enable.cmake")
