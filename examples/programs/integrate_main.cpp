#include "command_line.hpp"

#ifdef BQUAD_WITH_CUDA

#include <bquad/cuda/cuda.hpp>

int main(int count, char** arguments) {
  return programs::integrate_main_with_gpu(count, arguments,
                                           []() -> bquad::Execution { return bquad::Cuda(); });
}

#else

int main(int count, char** arguments) { return programs::integrate_main(count, arguments); }

#endif
