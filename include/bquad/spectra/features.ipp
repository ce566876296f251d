#pragma once

#include <bquad/core/columns.hpp>
#include <bquad/core/threads.hpp>
#include <bquad/numerics/algebra/dense.hpp>
#include <bquad/numerics/functions/special.hpp>
#include <bquad/spectra/features.hpp>

namespace bquad::detail {

BQUAD_INLINE Phases::Phases(const Matrix& frequencies, const Vector& offsets)
    : count_(frequencies.rows()), table_(Matrix::Zero(count_ + group, frequencies.cols() + 1)) {
  for (Index r = 0; r < count_; ++r) {
    table_(r, 0) = offsets[r];
    for (Index axis = 0; axis < frequencies.cols(); ++axis) {
      table_(r, axis + 1) = frequencies(r, axis) / two_pi;
    }
  }
}

BQUAD_INLINE void fourier_features(const Points& x, const Matrix& frequencies, Block features) {
  const Index count = frequencies.rows();
  const Index stride = features.outerStride();
  const Phases phases(frequencies, Vector::Zero(count));
  for_each_pack(x, [&](Index row, Index rows, const simd::Pack* point) {
    double* const out = features.data() + row;
    phases.for_each(point, [=](Index r, simd::Pack phase) {
      const auto wave = simd::sincos_turns(phase);
      simd::store(wave.cos, out + r * stride, rows);
      simd::store(wave.sin, out + (count + r) * stride, rows);
    });
  });
}

BQUAD_INLINE Matrix fourier_features(const Points& x, const Matrix& frequencies) {
  Matrix features(x.rows(), 2 * frequencies.rows());
  fourier_features(x, frequencies, features);
  return features;
}

BQUAD_INLINE Matrix frequency_gradient(const Points& x, const Matrix& features,
                                       const Matrix& feature_gradient) {
  const Index count = features.cols() / 2;
  const Matrix phase_gradient = tabulate(x.rows(), count, [&](Index row, Index r) {
    return feature_gradient(row, count + r) * features(row, r) -
           feature_gradient(row, r) * features(row, count + r);
  });
  return transpose_times(phase_gradient, x);
}

BQUAD_INLINE Vector sum_of_cosines(const Points& x, const Matrix& frequencies,
                                   const Vector& amplitudes, const Vector& offsets) {
  const Phases phases(frequencies, offsets);
  Vector values(x.rows());
  parallel_ranges(x.rows(), 256, static_cast<double>(offsets.size()), [&](Index first, Index size) {
    for_each_pack(x.middleRows(first, size), [&](Index row, Index rows, const simd::Pack* point) {
      simd::Pack total(0.0);
      phases.for_each(point, [&](Index r, simd::Pack phase) {
        total = simd::mul_add(simd::cos_turns(phase), simd::Pack(amplitudes[r]), total);
      });
      simd::store(total, values.data() + first + row, rows);
    });
  });
  return values;
}

BQUAD_INLINE Vector periodogram(const Points& x, const Vector& y, const Matrix& frequencies) {
  Vector power(frequencies.rows());
  parallel_ranges(power.size(), 32, static_cast<double>(x.rows()), [&](Index first, Index size) {
    const Vector sums = transpose_times(
        fourier_features(
            x, tabulate(size, x.cols(),
                        [&](Index r, Index axis) { return frequencies(first + r, axis); })),
        y);
    for (Index r = 0; r < size; ++r) {
      power[first + r] = square(sums[r]) + square(sums[size + r]);
    }
  });
  return power;
}

}  // namespace bquad::detail
