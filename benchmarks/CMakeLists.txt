find_package(benchmark QUIET)
bquad_require("${benchmark_FOUND}" "Google Benchmark" libbenchmark-dev)

foreach(kind IN ITEMS accuracy speed)
  file(GLOB sources CONFIGURE_DEPENDS ${kind}/*.cpp)
  bquad_add_program(bquad-${kind} EXCLUDE_FROM_ALL ${sources})
  target_include_directories(bquad-${kind} PRIVATE .)
  set_target_properties(bquad-${kind} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
endforeach()
target_link_libraries(bquad-speed PRIVATE benchmark::benchmark)

find_package(nlohmann_json QUIET)
bquad_add_program(bquad-tables EXCLUDE_FROM_ALL tables/main.cpp tables/outputs.cpp tables/questions.cpp)
target_include_directories(bquad-tables PRIVATE .)
target_link_libraries(bquad-tables PRIVATE bquad_programs nlohmann_json::nlohmann_json)

bquad_add_program(bquad-kriging EXCLUDE_FROM_ALL peers/kriging.cpp)

bquad_add_program(bquad-python-fit EXCLUDE_FROM_ALL python/fit.cpp)
target_include_directories(bquad-python-fit PRIVATE .)

if(BQUAD_WITH_CUDA)
  bquad_add_program(bquad-gpu EXCLUDE_FROM_ALL gpu/main.cpp)
  target_link_libraries(bquad-gpu PRIVATE bquad::cuda)
endif()
