find_package(CLI11 QUIET)
find_package(nlohmann_json QUIET)
find_package(Iconv QUIET)
find_path(BQUAD_DATE_INCLUDE_DIR date/date.h)
find_path(BQUAD_CSV_INCLUDE_DIR csv.h)
find_library(BQUAD_CSV_LIBRARY csv)
bquad_require("${CLI11_FOUND}" CLI11 libcli11-dev)
bquad_require("${nlohmann_json_FOUND}" nlohmann-json nlohmann-json3-dev)
bquad_require("${BQUAD_CSV_LIBRARY}" libcsv libcsv-dev)
bquad_require("${BQUAD_DATE_INCLUDE_DIR}" "Hinnant's date" libhowardhinnant-date-dev)
bquad_require("${Iconv_FOUND}" iconv libc6-dev)

include(programs/pages.cmake)

add_library(bquad_reading STATIC)
bquad_add_unit(bquad_reading table/delimited table/missing table/names table/table
  table/file/text_file table/file/lines table/file/records
  table/layout/cells table/layout/separator table/layout/units table/layout/spaced_names
  table/layout/first_row table/layout/header table/layout/geo_eas table/layout/layout
  table/rows/ledger table/rows/rows table/rows/totals
  table/values/dates table/values/notation table/values/column text/terminal)
target_include_directories(bquad_reading SYSTEM PRIVATE ${BQUAD_CSV_INCLUDE_DIR} ${BQUAD_DATE_INCLUDE_DIR})
# So that a month's name is read alike by every standard library.
target_compile_definitions(bquad_reading PRIVATE ONLY_C_LOCALE=1)
target_link_libraries(bquad_reading PUBLIC bquad_pages PRIVATE ${BQUAD_CSV_LIBRARY} Iconv::Iconv)

# Of the runner, this has the logic that needs no POSIX.
add_library(bquad_programs STATIC)
bquad_add_unit(bquad_programs inputs/specs inputs/columns region/geojson region/region_file
  inputs/input_law report/predictions report/json report/report report/evidence_report
  jobs/evidence_job jobs/planning inputs/side_columns inputs/scenario jobs/gpu jobs/integrate_job jobs/sample_job
  jobs/integrate_checks jobs/table_fit jobs/saved_fit jobs/findings text/output_file jobs/suggest_job
  runner/simulators/output runner/simulators/pattern runner/records/recovery runner/dispatcher
  cli/flags cli/integrate cli/run cli/sample cli/suggest)
target_link_libraries(bquad_programs PUBLIC bquad_reading PRIVATE CLI11::CLI11 nlohmann_json::nlohmann_json)
# The time goes on reading and fitting, so optimising the rest further would only slow the build.
set(light_optimisation $<$<AND:$<CONFIG:Release>,$<NOT:$<BOOL:${MSVC}>>>:-O1>)
target_compile_options(bquad_programs PRIVATE ${light_optimisation})

add_custom_target(programs)
foreach(program IN ITEMS integrate sample suggest)
  add_executable(bquad-${program} programs/cli/${program}_main.cpp)
  target_link_libraries(bquad-${program} PRIVATE bquad_programs)
  add_dependencies(programs bquad-${program})
endforeach()

if(BQUAD_WITH_CUDA AND UNIX)
  add_library(bquad_gpu MODULE programs/cuda/module.cpp)
  target_link_libraries(bquad_gpu PRIVATE bquad_own bquad::cuda)
  target_compile_definitions(bquad_programs PRIVATE BQUAD_GPU_MODULE="$<TARGET_FILE_NAME:bquad_gpu>")
  target_link_libraries(bquad_programs PRIVATE ${CMAKE_DL_LIBS})
  add_dependencies(bquad-integrate bquad_gpu)
  file(RELATIVE_PATH modules ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR}/bquad)
  set_target_properties(bquad-integrate PROPERTIES BUILD_RPATH $ORIGIN INSTALL_RPATH $ORIGIN/${modules})
endif()

if(BQUAD_RUNNER)
  find_package(CURL QUIET)
  find_package(Threads REQUIRED)
  bquad_require("${CURL_FOUND}" libcurl libcurl4-openssl-dev)
  set(sources files simulators/scheduler simulators/process simulators/run_files simulators/command
    simulators/server_queue simulators/umbridge records/runs_table records/model_record
    records/unread_runs workers evaluator planners campaign run_job)
  list(TRANSFORM sources PREPEND runner/)
  add_executable(bquad-run)
  bquad_add_unit(bquad-run ${sources} cli/run_main)
  target_compile_options(bquad-run PRIVATE ${light_optimisation})
  target_link_libraries(bquad-run
    PRIVATE bquad_programs nlohmann_json::nlohmann_json CURL::libcurl Threads::Threads)
  add_dependencies(programs bquad-run)
endif()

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

if(BQUAD_PYTHON)
  add_subdirectory(python)
endif()
