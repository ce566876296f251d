#pragma once

#include <bquad/numerics/fft.hpp>
#include <complex>

namespace bquad::detail {

/// Integer frequencies, one in each column.
using Modes = Eigen::Matrix<Index, Eigen::Dynamic, Eigen::Dynamic, Eigen::ColMajor>;

/// Where sign * mode lies in a half spectrum; its last entry must not be negative.
inline Index spectrum_index(const Shape& shape, const Index* mode, Index sign) {
  const Index last = std::ssize(shape) - 1;
  Index index = 0;
  for (Index axis = 0; axis < last; ++axis) {
    const Index entry = sign * mode[axis];
    index = index * shape[axis] + (entry < 0 ? entry + shape[axis] : entry);
  }
  return index * (shape[last] / 2 + 1) + sign * mode[last];
}

/// After `forward`: the sum over the grid of value * exp(+i mode.angle).
inline std::complex<double> wave_sum(RealFft& fft, const Index* mode) {
  return mode[fft.shape().size() - 1] >= 0
             ? std::conj(fft.spectrum()[spectrum_index(fft.shape(), mode, 1)])
             : fft.spectrum()[spectrum_index(fft.shape(), mode, -1)];
}

/// Before `backward`: adds Re(coefficient * exp(i mode.angle)).
inline void add_wave(RealFft& fft, const Index* mode, std::complex<double> coefficient) {
  const Index last = mode[fft.shape().size() - 1];
  if (last >= 0) {
    fft.spectrum()[spectrum_index(fft.shape(), mode, 1)] += coefficient / 2.0;
  }
  if (last <= 0) {
    fft.spectrum()[spectrum_index(fft.shape(), mode, -1)] += std::conj(coefficient) / 2.0;
  }
}

}  // namespace bquad::detail
