#pragma once

#include <bquad/kernels/execution.hpp>

namespace programs {

/// The first GPU, for --gpu. Throws if there is none, or the program was built without CUDA.
bquad::Execution open_gpu();

}  // namespace programs

/// What `open_gpu` looks for in its module.
extern "C" void bquad_open_gpu(bquad::Execution& execution);
