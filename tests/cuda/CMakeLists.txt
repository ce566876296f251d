add_library(bquad_cuda_cases OBJECT cuda_test.cpp)
target_link_libraries(bquad_cuda_cases PUBLIC bquad_test_main PRIVATE CUDA::toolkit)

add_executable(bquad-cuda-tests)
target_link_libraries(bquad-cuda-tests PRIVATE bquad_cuda_cases bquad::cuda)
add_test(NAME cuda-on-a-gpu COMMAND bquad-cuda-tests [cuda])
add_test(NAME cuda-without-a-gpu COMMAND bquad-cuda-tests [hidden-device])
add_test(NAME cuda-flag-without-a-gpu COMMAND bquad-integrate - --measure "uniform(0,1)" --gpu)
set_tests_properties(cuda-flag-without-a-gpu PROPERTIES
  ENVIRONMENT CUDA_VISIBLE_DEVICES=-1 PASS_REGULAR_EXPRESSION "CUDA could not find a GPU")
set_tests_properties(cuda-on-a-gpu PROPERTIES SKIP_RETURN_CODE 77)
set_tests_properties(cuda-without-a-gpu PROPERTIES ENVIRONMENT CUDA_VISIBLE_DEVICES=-1)

add_executable(bquad-cuda-emulated emulator.cpp)
target_link_libraries(bquad-cuda-emulated PRIVATE bquad_cuda_cases CUDA::toolkit)
add_test(NAME cuda-emulated-on-the-cpu COMMAND bquad-cuda-emulated [cuda],[emulated])
set_tests_properties(cuda-emulated-on-the-cpu PROPERTIES ENVIRONMENT OMP_WAIT_POLICY=passive)

# By hand, since CMake before 3.25.2 knows no C++20 for nvcc.
add_test(NAME cuda-host-file COMMAND_EXPAND_LISTS
  COMMAND ${CUDAToolkit_NVCC_EXECUTABLE} -std=c++20 -w -DBQUAD_COMPILED -c ${CMAKE_CURRENT_SOURCE_DIR}/host.cu
          "-I$<JOIN:$<TARGET_PROPERTY:bquad-tests,INCLUDE_DIRECTORIES>,;-I>")
