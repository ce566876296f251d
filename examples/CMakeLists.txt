find_package(CLI11 QUIET)
find_package(nlohmann_json QUIET)
find_path(BQUAD_CSV_INCLUDE_DIR csv.h)
find_library(BQUAD_CSV_LIBRARY csv)
bquad_require("${CLI11_FOUND}" CLI11 libcli11-dev)
bquad_require("${nlohmann_json_FOUND}" nlohmann-json nlohmann-json3-dev)
bquad_require("${BQUAD_CSV_LIBRARY}" libcsv libcsv-dev)

# Two translation units, so that the library's headers are compiled once and two cores are used.
set(text_sources lines fields layout table terminal report svg plot command_line)
set(model_sources specs columns integrate_job sample_job suggest_job)
add_library(bquad_programs STATIC)
foreach(group IN ITEMS text model)
  list(TRANSFORM ${group}_sources REPLACE "(.+)" "programs/\\1.cpp")
  target_sources(bquad_programs PRIVATE ${${group}_sources})
  set_source_files_properties(${${group}_sources} PROPERTIES UNITY_GROUP ${group})
endforeach()
set_target_properties(bquad_programs PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
target_include_directories(bquad_programs PUBLIC programs)
target_include_directories(bquad_programs SYSTEM PRIVATE ${BQUAD_CSV_INCLUDE_DIR})
target_link_libraries(bquad_programs
  PUBLIC bquad_own PRIVATE CLI11::CLI11 nlohmann_json::nlohmann_json ${BQUAD_CSV_LIBRARY})

foreach(program IN ITEMS integrate sample suggest)
  add_executable(bquad-${program} programs/${program}_main.cpp)
  target_link_libraries(bquad-${program} PRIVATE bquad_programs)
endforeach()

# Built on request, as in: cmake --build build --target example-quickstart
file(GLOB library_examples CONFIGURE_DEPENDS library/*.cpp)
foreach(source IN LISTS library_examples)
  cmake_path(GET source STEM name)
  bquad_add_program(example-${name} EXCLUDE_FROM_ALL ${source})
endforeach()

if(BQUAD_WITH_MPI)
  bquad_add_program(example-mpi mpi/shares.cpp)
  target_link_libraries(example-mpi PRIVATE bquad_programs bquad::mpi)
endif()
