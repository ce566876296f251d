# Provides bquad::compiled. It is installed too, so that the bodies are built in the user's build.

# These undo the flags that core/host_flags.hpp refuses.
if(MSVC)
  set(BQUAD_IEEE_FLAGS /fp:precise CACHE INTERNAL "")
else()
  set(BQUAD_IEEE_FLAGS -fno-fast-math -fno-rounding-math CACHE INTERNAL "")
endif()

# Gives the bodies the instruction set and the Eigen settings of the first target that links them,
# in case the user set those on that target alone.
function(bquad_follow_first_user directory)
  get_property(targets DIRECTORY ${directory} PROPERTY BUILDSYSTEM_TARGETS)
  foreach(target IN LISTS targets)
    get_target_property(linked ${target} LINK_LIBRARIES)
    get_target_property(followed bquad_compiled BQUAD_FOLLOWS)
    if(bquad::compiled IN_LIST linked AND NOT followed)
      set_property(TARGET bquad_compiled PROPERTY BQUAD_FOLLOWS ${target})
      target_compile_options(bquad_compiled PRIVATE
        "$<FILTER:$<TARGET_PROPERTY:${target},COMPILE_OPTIONS>,INCLUDE,^(-m|-O|-fsanitize|-stdlib|/arch|-DEIGEN_)>")
      target_compile_definitions(bquad_compiled PRIVATE
        "$<FILTER:$<TARGET_PROPERTY:${target},COMPILE_DEFINITIONS>,INCLUDE,^(EIGEN_|_GLIBCXX_|_LIBCPP_)>")
    endif()
  endforeach()
  get_property(subdirectories DIRECTORY ${directory} PROPERTY SUBDIRECTORIES)
  foreach(subdirectory IN LISTS subdirectories)
    bquad_follow_first_user(${subdirectory})
  endforeach()
endfunction()

# Run at the end of the user's project, so that our flags come after any -ffast-math or -Ofast.
function(bquad_finish_compiled)
  bquad_follow_first_user(${CMAKE_SOURCE_DIR})
  target_compile_options(bquad_compiled PRIVATE ${BQUAD_IEEE_FLAGS})
endfunction()

# A static library of the units in implementation.hpp, which is built only if something links it.
function(bquad_add_compiled include_dir)
  set(list_file ${include_dir}/bquad/implementation.hpp)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${list_file})
  file(STRINGS ${list_file} lines REGEX "^(#include.*ipp>|// Unit: )")
  set(units "")
  foreach(line IN LISTS lines)
    if(line MATCHES "^// Unit: (.*)")
      set(unit ${CMAKE_MATCH_1})
      list(PREPEND units ${unit})
    else()
      string(APPEND code_of_${unit} "${line}\n")
    endif()
  endforeach()

  add_library(bquad_compiled STATIC EXCLUDE_FROM_ALL)
  add_library(bquad::compiled ALIAS bquad_compiled)
  foreach(unit IN LISTS units)
    set(source ${CMAKE_CURRENT_BINARY_DIR}/bquad_units/${unit}.cpp)
    file(CONFIGURE OUTPUT ${source} CONTENT "${code_of_${unit}}")
    target_sources(bquad_compiled PRIVATE ${source})
  endforeach()
  target_link_libraries(bquad_compiled PUBLIC bquad::bquad)
  target_compile_definitions(bquad_compiled PUBLIC BQUAD_COMPILED)
  # So that it can go into a shared library, at no cost in inlining.
  set_target_properties(bquad_compiled PROPERTIES POSITION_INDEPENDENT_CODE ON)
  target_compile_options(bquad_compiled PRIVATE $<$<CXX_COMPILER_ID:GNU>:-fno-semantic-interposition>)
  cmake_language(DEFER DIRECTORY ${CMAKE_SOURCE_DIR} CALL bquad_finish_compiled)
endfunction()
