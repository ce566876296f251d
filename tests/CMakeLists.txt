find_package(Catch2 QUIET)
find_package(nlohmann_json QUIET)
bquad_require("${Catch2_FOUND}" Catch2 catch2)
include(support/embed_code.cmake)

add_library(bquad_test_main STATIC support/main.cpp)
target_include_directories(bquad_test_main PUBLIC . ${PROJECT_SOURCE_DIR}/benchmarks)
target_link_libraries(bquad_test_main PUBLIC bquad_own Catch2::Catch2)
# The work is done in the library, so optimising the tests further would only slow their build.
target_compile_options(bquad_test_main PUBLIC $<$<CONFIG:Release>:-O1>)

# A translation unit for each folder, so that the test framework is not compiled for every file.
set(sources integrate_test.cpp interface_test.cpp calibration/calibration_test.cpp support/elsewhere.cpp)
set_source_files_properties(integrate_test.cpp calibration/calibration_test.cpp PROPERTIES UNITY_GROUP integrate)
foreach(folder IN ITEMS core numerics spectra measures kernels operators models diagnostics sampling ensemble analysis active packaging programs)
  file(GLOB_RECURSE group CONFIGURE_DEPENDS ${folder}/*_test.cpp)
  set_source_files_properties(${group} PROPERTIES UNITY_GROUP ${folder})
  list(APPEND sources ${group})
endforeach()

file(GLOB fuzz_targets CONFIGURE_DEPENDS fuzz/targets/*.cpp)
set_source_files_properties(${fuzz_targets} fuzz/mutations_test.cpp PROPERTIES UNITY_GROUP programs)
list(APPEND sources ${fuzz_targets} fuzz/mutations_test.cpp)

bquad_add_program(bquad-tests ${sources})
set_target_properties(bquad-tests PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
target_precompile_headers(bquad-tests PRIVATE support/testing.hpp)
target_include_directories(bquad-tests PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_compile_definitions(bquad-tests PRIVATE BQUAD_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(bquad-tests PRIVATE bquad_programs bquad_test_main nlohmann_json::nlohmann_json)

foreach(tag IN ITEMS core numerics spectra measures kernels operators models low-rank diagnostics sampling ensemble analysis integrate calibration active host interface programs fuzz examples)
  add_test(NAME ${tag} COMMAND bquad-tests [${tag}])
  # Two threads, so that threading is tested; passive, so that tests can share the cores.
  set_tests_properties(${tag} PROPERTIES ENVIRONMENT "OMP_NUM_THREADS=2;OMP_WAIT_POLICY=passive")
endforeach()

# It needs Clang, so only tests/full builds it.
bquad_add_program(bquad-fuzz EXCLUDE_FROM_ALL fuzz/libfuzzer.cpp ${fuzz_targets})
target_include_directories(bquad-fuzz PRIVATE .)
target_compile_definitions(bquad-fuzz PRIVATE BQUAD_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(bquad-fuzz PRIVATE bquad_programs nlohmann_json::nlohmann_json)
target_link_options(bquad-fuzz PRIVATE -fsanitize=fuzzer)

bquad_add_program(outside-compiled packaging/outside/main.cpp packaging/outside/own_types.cpp)
add_test(NAME outside-compiled COMMAND outside-compiled)

# Hosts that set a flag for their own files, and link the bodies that were built without it.
function(add_host name)
  bquad_add_program(${name} packaging/host/flags_test.cpp operators/reference_test.cpp)
  set_target_properties(${name} PROPERTIES UNITY_BUILD ON)
  target_compile_definitions(${name} PRIVATE BQUAD_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  target_link_libraries(${name} PRIVATE bquad_test_main nlohmann_json::nlohmann_json)
  target_compile_options(${name} PRIVATE ${ARGN})
  target_link_options(${name} PRIVATE ${ARGN})
  add_test(NAME ${name} COMMAND ${name})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT OMP_WAIT_POLICY=passive)
endfunction()
add_host(host-fast-math -ffast-math)
add_host(host-row-major -DEIGEN_DEFAULT_TO_ROW_MAJOR -frounding-math)

set(scripts ${CMAKE_CURRENT_SOURCE_DIR}/scripts)
add_test(NAME refused-flags COMMAND_EXPAND_LISTS
  COMMAND ${scripts}/refused_flags.sh ${CMAKE_CXX_COMPILER} -std=c++20
          "-I$<JOIN:$<TARGET_PROPERTY:bquad-tests,INCLUDE_DIRECTORIES>,;-I>")
add_test(NAME light-includes COMMAND_EXPAND_LISTS
  COMMAND ${scripts}/light_includes.sh ${CMAKE_CXX_COMPILER} -std=c++20
          "-I$<JOIN:$<TARGET_PROPERTY:bquad-tests,INCLUDE_DIRECTORIES>,;-I>")
add_test(NAME extensions COMMAND ${scripts}/extensions.sh)
add_test(NAME memory-limit COMMAND ${scripts}/memory_limit.sh $<TARGET_FILE:outside-compiled> $<TARGET_FILE:bquad-integrate>)
add_test(NAME compile-errors COMMAND_EXPAND_LISTS
  COMMAND ${scripts}/compile_errors.sh ${CMAKE_CURRENT_SOURCE_DIR}/packaging/compile_errors.cpp ${CMAKE_CXX_COMPILER} -std=c++20 -DBQUAD_COMPILED
          "-I$<JOIN:$<TARGET_PROPERTY:bquad-tests,INCLUDE_DIRECTORIES>,;-I>")
add_test(NAME large-table COMMAND ${scripts}/large_table.sh $<TARGET_FILE:bquad-integrate>)
set_tests_properties(large-table PROPERTIES ENVIRONMENT OMP_WAIT_POLICY=passive)
add_test(NAME many-predictions COMMAND ${scripts}/many_predictions.sh $<TARGET_FILE:bquad-integrate>)
if(BQUAD_RUNNER)
  add_test(NAME runner COMMAND python3 -B -m unittest WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/runner)
  set_tests_properties(runner PROPERTIES
    ENVIRONMENT "BQUAD_PROGRAMS=$<TARGET_FILE_DIR:bquad-run>;OMP_NUM_THREADS=1;no_proxy=127.0.0.1")
endif()
if(BQUAD_PYTHON)
  find_package(Python REQUIRED COMPONENTS Interpreter)
  bquad_add_program(python-reference python/reference.cpp)
  add_test(NAME python COMMAND Python::Interpreter -B -m pytest ${CMAKE_CURRENT_SOURCE_DIR}/python)
  set_tests_properties(python PROPERTIES ENVIRONMENT
    "PYTHONPATH=${PROJECT_BINARY_DIR}/examples/python;BQUAD_REFERENCE=$<TARGET_FILE:python-reference>;BQUAD_INTEGRATE=$<TARGET_FILE:bquad-integrate>;OMP_NUM_THREADS=2;OMP_WAIT_POLICY=passive")
  # As pip does. The whole installation is too slow for this suite.
  add_test(NAME python-alone COMMAND ${CMAKE_COMMAND} -S ${PROJECT_SOURCE_DIR}/examples/python -B python-alone
    -DPython_EXECUTABLE=${Python_EXECUTABLE})
endif()
add_test(NAME packaging COMMAND ${scripts}/packaging.sh ${PROJECT_BINARY_DIR} installed missing-dependency exported)
set_tests_properties(packaging PROPERTIES COST 1000)  # the longest, so it starts first
if(BQUAD_WITH_MPI)
  bquad_add_program(host-ranks packaging/host/ranks.cpp)
  target_link_libraries(host-ranks PRIVATE bquad::mpi)
  add_test(NAME mpi COMMAND ${scripts}/mpi.sh
    $<TARGET_FILE:example-mpi> $<TARGET_FILE:bquad-sample> $<TARGET_FILE:host-ranks>)
endif()
if(BQUAD_WITH_CUDA)
  add_subdirectory(cuda)
endif()
