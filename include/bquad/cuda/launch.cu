// The one file that nvcc compiles. Without nvcc, the tests run the same tasks in a loop.

// Only here are the shared formulas built for the GPU. In a user's .cu file they are host code.
#ifdef __CUDACC__
#define BQUAD_DEVICE_CODE
#endif

#include <bquad/cuda/tasks.hpp>

namespace bquad::detail::gpu {

template <class Task>
BQUAD_SHARED void run_thread(const Task& task, Count thread, Count rows, Count slices) {
  if (thread < rows * slices) {
    task(thread % rows, Slice{thread / rows, slices});
  }
}

inline constexpr Count block_size = 256;

#ifdef __CUDACC__
template <class Task>
__global__ void __launch_bounds__(block_size) run_grid(Task task, Count rows, Count slices) {
  run_thread(task, blockIdx.x * block_size + threadIdx.x, rows, slices);
}
#endif

template <class Task>
void launch(const Task& task, Count rows, Count slices) {
  const Count blocks = (rows * slices + block_size - 1) / block_size;
#ifdef __CUDACC__
  run_grid<<<static_cast<unsigned>(blocks), block_size>>>(task, rows, slices);
#else
  for (Count thread = blocks * block_size - 1; thread >= 0; --thread) {
    run_thread(task, thread, rows, slices);
  }
#endif
}

template void launch(const FillTile&, Count, Count);
template void launch(const SumKernel&, Count, Count);
template void launch(const SumGradient&, Count, Count);
template void launch(const FillFeatures&, Count, Count);
template void launch(const SumCosines&, Count, Count);
template void launch(const AddShares&, Count, Count);
template void launch(const MultiplySpectra&, Count, Count);

}  // namespace bquad::detail::gpu
