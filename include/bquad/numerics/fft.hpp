#pragma once

// The only header that knows FFTW.

#include <fftw3.h>

#include <bquad/core/types.hpp>
#include <bquad/numerics/shape.hpp>
#include <complex>
#include <memory>
#include <vector>

namespace bquad::detail {

/// The least even size not below `least` with no prime factor above 5, where FFTW is fastest.
Index smooth_size(Index least);

/// A real array and its half spectrum, which share their storage. Transforms are unnormalised.
class RealFft {
 public:
  explicit RealFft(Shape shape);

  [[nodiscard]] const Shape& shape() const { return shape_; }
  [[nodiscard]] Index spectrum_size() const { return lines_ * half_; }

  /// The real values along the last axis; `index` counts over the other axes.
  [[nodiscard]] double* line(Index index) { return &data_.get()[index * half_][0]; }

  [[nodiscard]] const double* line(Index index) const { return &data_.get()[index * half_][0]; }

  [[nodiscard]] std::complex<double>* spectrum() {
    // FFTW documents that the two complex types have one layout.
    return reinterpret_cast<std::complex<double>*>(data_.get());
  }

  void forward();
  void backward();

 private:
  Shape shape_;
  Index lines_;
  Index half_;
  std::unique_ptr<fftw_complex, void (*)(void*)> data_;
};

/// One transform of one array. While it lives, other plans of that shape share its tables of sines,
/// which can cost more than the transform. None may outlive a call into the library, since the
/// host's fftw_cleanup would leave it dangling.
class PlannedFft {
 public:
  PlannedFft(RealFft& array, bool forward);

  void run() const { fftw_execute(plan_.get()); }

 private:
  std::unique_ptr<fftw_plan_s, void (*)(fftw_plan)> plan_;
};

/// Overwrites `signal`, times the count of its elements. `filter` is used up.
void circular_convolution(RealFft& signal, RealFft& filter);

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/numerics/fft.ipp>
#endif
