#pragma once

// Transforms by cuFFT, whose in-place layout and scaling are those of FFTW.

#include <bquad/cuda/context.hpp>
#include <bquad/numerics/fft.hpp>

namespace bquad::detail::gpu {

class FftPlan {
 public:
  FftPlan(const Shape& shape, cufftType type) {
    std::vector<long long> extents(shape.begin(), shape.end());
    check(cufftCreate(&handle_), "create a plan");
    std::size_t work = 0;
    const cufftResult status =
        cufftMakePlanMany64(handle_, static_cast<int>(extents.size()), extents.data(), nullptr, 1,
                            0, nullptr, 1, 0, type, 1, &work);
    if (status != CUFFT_SUCCESS) {
      cufftDestroy(handle_);
      check(status, "plan a transform");
    }
  }
  FftPlan(const FftPlan&) = delete;
  FftPlan& operator=(const FftPlan&) = delete;
  ~FftPlan() { cufftDestroy(handle_); }

  void forward(const View& array) const {
    check(cufftExecD2Z(handle_, array.data, as_complex(array)), "transform");
  }
  void backward(const View& array) const {
    check(cufftExecZ2D(handle_, as_complex(array), array.data), "transform back");
  }

 private:
  static cufftDoubleComplex* as_complex(const View& array) {
    return reinterpret_cast<cufftDoubleComplex*>(array.data);
  }

  cufftHandle handle_ = 0;
};

/// A complex number in each column.
inline Eigen::Map<Matrix> storage_of(RealFft& fft) { return {fft.line(0), 2, fft.spectrum_size()}; }

/// Transforms `signal` back. With a `filter`, it first transforms both and multiplies them.
inline void transform(const Context& context, RealFft& signal, RealFft* filter) {
  require<Unsupported>(signal.shape().size() <= 3, "the grid has ", signal.shape().size(),
                       " axes, but cuFFT takes at most 3; leave execution unset");
  // Two arrays, and as much again for cuFFT's work.
  context.require_memory("the grid", 8 * static_cast<double>(signal.spectrum_size()),
                         "use a looser tolerance or fewer nodes");
  const Context::Turn turn(context);
  Array first, second;
  const View array = first.holding(storage_of(signal));
  if (filter != nullptr) {
    const View other = second.holding(storage_of(*filter));
    const FftPlan plan(signal.shape(), CUFFT_D2Z);
    plan.forward(array);
    plan.forward(other);
    run(MultiplySpectra{array, other}, array.cols);
    check(cudaDeviceSynchronize(), "finish a transform");  // before its plan goes
  }
  const FftPlan plan(signal.shape(), CUFFT_Z2D);
  plan.backward(array);
  download(array, storage_of(signal));
}

}  // namespace bquad::detail::gpu
