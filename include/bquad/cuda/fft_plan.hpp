#pragma once

// Transforms by cuFFT, whose in-place layout and scaling are those of FFTW.

#include <bquad/cuda/memory.hpp>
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
  ~FftPlan() { release_(handle_); }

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

  ReleaseOn<cufftDestroy> release_{current_device()};
  cufftHandle handle_ = 0;
};

}  // namespace bquad::detail::gpu
