#pragma once

#include <algorithm>
#include <bquad/core/columns.hpp>
#include <bquad/numerics/functions/special.hpp>
#include <bquad/operators/grid/convolution.hpp>
#include <cmath>
#include <complex>

namespace bquad::detail {

/// Samples the kernel at every lag plus `shift`, in the wrapped order of a circular convolution.
inline void sample_lags(const AnyKernel& kernel, const Lattice& lattice, const Vector& shift,
                        RealFft& fft) {
  const Shape& shape = fft.shape();
  const Index last = lattice.dimension() - 1;
  const auto lag = [&](Index axis, Index i) {
    return static_cast<double>(2 * i < shape[axis] ? i : i - shape[axis]) * lattice.step(axis) +
           shift[axis];
  };
  // A tile between points along the last axis and points across the others holds whole lines.
  Matrix along = Matrix::Zero(shape[last], last + 1);
  for (Index i = 0; i < shape[last]; ++i) {
    along(i, last) = lag(last, i);
  }
  parallel_ranges(
      element_count(shape) / shape[last], 16, static_cast<double>(shape[last]),
      [&](Index first, Index size) {
        Matrix across = Matrix::Zero(size, last + 1);
        Shape index = line_start(first, shape);
        for (Index line = 0; line < size; ++line, advance(index, shape, last)) {
          for (Index axis = 0; axis < last; ++axis) {
            across(line, axis) = -lag(axis, index[axis]);
          }
        }
        kernel.tile(
            along, across,
            Matrix::Map(fft.line(first), fft.line(1) - fft.line(0), size).topRows(shape[last]));
      });
}

/// Calls body(line of the grid, line of the FFT array that holds it once shifted and wrapped).
template <class Body>
void for_each_line(const Shape& nodes, RealFft& fft, Index shift, Body body) {
  Shape index(nodes.size(), 0);
  for (Index line = 0; line < element_count(nodes) / nodes.back();
       ++line, advance(index, nodes, std::ssize(nodes) - 1)) {
    body(line * nodes.back(), fft.line(line_number(index, fft.shape(), shift)));
  }
}

BQUAD_INLINE GridValues convolve(const AnyKernel& kernel, const Lattice& lattice,
                                 const Vector& masses, const Vector& shift,
                                 const Execution& execution) {
  const Shape nodes = lattice.nodes();
  Shape padded = nodes;
  for (Index& extent : padded) {
    extent = smooth_size(2 * extent - 1);
  }
  RealFft signal(padded);
  RealFft lags(padded);
  for_each_line(nodes, signal, 0, [&](Index first, double* line) {
    std::copy_n(masses.data() + first, nodes.back(), line);
  });
  sample_lags(kernel, lattice, shift, lags);
  const auto size = static_cast<double>(element_count(padded));
  if (const Device* device = execution.device()) {
    device->circular_convolution(signal, lags);
  } else {
    circular_convolution(signal, lags);
  }
  GridValues z{nodes, Vector(masses.size())};
  for_each_line(nodes, signal, 0, [&](Index first, const double* line) {
    std::copy_n(line, nodes.back(), z.values.data() + first);
  });
  z.values /= size;
  return z;
}

BQUAD_INLINE Convolution sampled_convolution(const AnyKernel& kernel, const AnyMeasure& measure,
                                             const Lattice& lattice, const Execution& execution) {
  Convolution result{lattice, execution};
  result.masses = lattice_masses(measure, lattice);
  result.found_mass = result.masses.sum();
  if (measure.has_normalised_density()) {
    result.truncation = 2 * std::abs(1 - result.found_mass);
  } else if (result.found_mass > 0) {
    result.masses /= result.found_mass;
  }
  result.z = convolve(kernel, lattice, result.masses, Vector::Zero(lattice.dimension()), execution);
  result.total = result.masses.dot(result.z.values);
  return result;
}

/// Fills the half spectrum with S(w) conj(phi(w)) dw up to `cutoffs`, and returns the sum of
/// S |phi|^2 dw, which is Z. (The paper's equation 15 has phi^2, true only of symmetric measures.)
inline double fill_spectrum(const Spectrum& spectrum, const AnyMeasure& measure,
                            const Lattice& lattice, const Vector& cutoffs, RealFft& fft) {
  const Index last = lattice.dimension() - 1;
  const Vector spacing =
      tabulate(last + 1, [&](Index axis) { return two_pi / lattice.widths[axis]; });
  const double cell = product_of(last + 1, [&](Index axis) { return spacing[axis]; });
  Shape half = lattice.cells;
  half[last] = half[last] / 2 + 1;
  Shape index(half.size(), 0);
  Vector frequency(last + 1);
  double total = 0;
  for (Index i = 0; i < fft.spectrum_size(); ++i, advance(index, half, last + 1)) {
    bool inside = true;
    for (Index axis = 0; axis <= last; ++axis) {
      const Index cells = lattice.cells[axis];
      frequency[axis] =
          spacing[axis] *
          static_cast<double>(2 * index[axis] <= cells ? index[axis] : index[axis] - cells);
      inside = inside && std::abs(frequency[axis]) <= cutoffs[axis];
    }
    if (inside) {
      const double weight = cell * spectrum.density(frequency);
      const std::complex<double> phi = measure.characteristic(frequency, lattice.origin);
      fft.spectrum()[i] = weight * std::conj(phi);
      total += (index[last] == 0 ? 1 : 2) * weight * std::norm(phi);
    }
  }
  return total;
}

BQUAD_INLINE Convolution spectral_convolution(const AnyKernel& kernel, const Spectrum& spectrum,
                                              const AnyMeasure& measure, const Lattice& lattice,
                                              const Vector& cutoffs, const Execution& execution) {
  const double variance = kernel.variance();
  RealFft fft(lattice.cells);
  Convolution result{lattice, execution, {lattice.nodes(), Vector(element_count(lattice.nodes()))}};
  result.total = variance * fill_spectrum(spectrum, measure, lattice, cutoffs, fft);
  if (const Device* device = execution.device()) {
    device->backward(fft);
  } else {
    fft.backward();
  }
  const Shape& nodes = result.z.shape;
  const Index period = lattice.cells.back();
  for_each_line(nodes, fft, -Lattice::margin, [&](Index first, const double* line) {
    for (Index i = 0; i < nodes.back(); ++i) {
      result.z.values[first + i] = variance * line[(i - Lattice::margin + period) % period];
    }
    // Whatever reaches a face of the box has wrapped around.
    const Shape index = line_start(first / nodes.back(), nodes);
    const bool on_face = std::find(index.begin(), index.end(), Lattice::margin) != index.end();
    for (Index i = 0; i < (on_face ? period : 1); ++i) {
      result.truncation = std::max(result.truncation, std::abs(line[i]));
    }
  });
  return result;
}

}  // namespace bquad::detail
