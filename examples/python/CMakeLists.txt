# Under pip this is the top project. With BQUAD_PYTHON it is part of the library's own build, and
# leaves a package that can be imported from this folder of the build tree.
cmake_minimum_required(VERSION 3.21)
project(bquad_python LANGUAGES CXX)

if(PROJECT_IS_TOP_LEVEL)
  # A source archive carries the library with it.
  if(EXISTS ${PROJECT_SOURCE_DIR}/library)
    set(root ${PROJECT_SOURCE_DIR}/library)
  else()
    set(root ${PROJECT_SOURCE_DIR}/../..)
  endif()
  # The library's own build does the same, and the results depend on it.
  string(REPLACE "-O3" "-O2" CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")
  add_subdirectory(${root} library EXCLUDE_FROM_ALL)
  include(${root}/.cmake/own_targets.cmake)
  include(${root}/examples/programs/pages.cmake)
endif()

find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
  OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
find_package(nanobind CONFIG REQUIRED)
find_package(nlohmann_json QUIET)
bquad_require("${nlohmann_json_FOUND}" nlohmann-json nlohmann-json3-dev)

set(package ${PROJECT_BINARY_DIR}/bquad)

set(sources measures kernels results estimator sampling fit saving active reports module)
list(TRANSFORM sources REPLACE "(.+)" "bindings/\\1.cpp")
nanobind_add_module(_core NOMINSIZE NB_SUPPRESS_WARNINGS ${sources})
set_target_properties(_core PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_link_libraries(_core PRIVATE bquad_pages nlohmann_json::nlohmann_json)
# Another extension may hold bquad or Eigen too, built for another processor.
target_link_options(_core PRIVATE $<$<PLATFORM_ID:Linux>:LINKER:--exclude-libs,ALL>)

Python_add_library(_processor MODULE WITH_SOABI bindings/processor.cpp)
target_link_libraries(_processor PRIVATE bquad_own_flags)

set_target_properties(_core _processor PROPERTIES LIBRARY_OUTPUT_DIRECTORY $<1:${package}>)
nanobind_add_stub(bquad_stub MODULE _core OUTPUT ${package}/_core.pyi PYTHON_PATH ${package} DEPENDS _core)
add_custom_target(python)
add_dependencies(python bquad_stub _processor)

if(PROJECT_IS_TOP_LEVEL)
  install(TARGETS _core _processor LIBRARY DESTINATION bquad)
  install(FILES ${package}/_core.pyi DESTINATION bquad)
  install(FILES ${root}/LICENSE DESTINATION ${SKBUILD_METADATA_DIR}/licenses)
else()
  file(MAKE_DIRECTORY ${package})
  file(GLOB modules CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/src/bquad src/bquad/*.py* src/bquad/py.typed)
  foreach(module IN LISTS modules)
    file(CREATE_LINK ${PROJECT_SOURCE_DIR}/src/bquad/${module} ${package}/${module} SYMBOLIC)
  endforeach()
endif()
