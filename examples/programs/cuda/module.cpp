#include <bquad/cuda/cuda.hpp>

#include "../jobs/gpu.hpp"

void bquad_open_gpu(bquad::Execution& execution) { execution = bquad::Cuda(); }
