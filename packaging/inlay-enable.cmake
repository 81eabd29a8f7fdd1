# inlay_enable(TARGET) compiles the target's C and C++ through `inlay cc`. A launcher that the
# target already has, such as ccache, stays between inlay and the compiler.
function(inlay_enable target)
  if(NOT ARGC EQUAL 1 OR NOT TARGET "${target}")
    message(FATAL_ERROR "inlay_enable takes the name of one target, not '${ARGV}'")
  endif()
  if(NOT CMAKE_GENERATOR MATCHES "Makefiles|Ninja")
    message(FATAL_ERROR "inlay_enable needs a Makefile or Ninja generator, which run launchers")
  endif()
  if(NOT TARGET inlay::command)
    message(FATAL_ERROR "inlay_enable needs the inlay command. It is built if INLAY_COMMAND is on, "
                        "and jansson and the headers of libclang 22 are installed.")
  endif()

  get_target_property(imported inlay::command IMPORTED)
  if(imported)
    get_target_property(command inlay::command LOCATION)
  elseif(CMAKE_VERSION VERSION_LESS 3.25)
    message(FATAL_ERROR "inlay_enable needs CMake 3.25, or an installed inlay")
  else()
    set(command "$<TARGET_FILE:inlay::command>")
    add_dependencies(${target} inlay)
  endif()

  foreach(language C CXX)
    get_property(launcher TARGET ${target} PROPERTY ${language}_COMPILER_LAUNCHER)
    if(NOT "${launcher}" MATCHES "(^|[;/])inlay;cc(;|$)|inlay::command>;cc(;|$)")
      set_property(TARGET ${target} PROPERTY ${language}_COMPILER_LAUNCHER
                   "${command}" cc ${launcher})
    endif()
  endforeach()
endfunction()
