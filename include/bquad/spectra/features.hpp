#pragma once

// Fourier features. Frequencies are angular, one in each row.

#include <array>
#include <bquad/core/threads.hpp>
#include <bquad/numerics/dense.hpp>
#include <bquad/numerics/simd.hpp>
#include <bquad/numerics/special.hpp>
#include <vector>

namespace bquad::detail {

/// Calls body(row, count, packs) for each pack of rows of `x`, with a pack for each axis.
template <class Body>
void for_each_pack(const Points& x, Body body) {
  std::vector<simd::Pack> packs(x.cols());
  for (Index row = 0; row < x.rows(); row += simd::width) {
    const Index count = std::min(simd::width, x.rows() - row);
    for (Index axis = 0; axis < x.cols(); ++axis) {
      packs[axis] = simd::load(x.col(axis).data() + row, count);
    }
    body(row, count, packs.data());
  }
}

/// The angles offset_r + w_r.x, in turns.
class Phases {
 public:
  Phases(const Matrix& frequencies, const Vector& offsets)
      : count_(frequencies.rows()), table_(Matrix::Zero(count_ + group, frequencies.cols() + 1)) {
    table_.topRows(count_) << offsets, frequencies / two_pi;
  }

  /// Calls body(r, phase). Several are formed at once, which hides the latency of each.
  template <class Body>
  [[gnu::always_inline]] void for_each(const simd::Pack* point, Body body) const {
    const Index count = count_;
    const Index stride = table_.rows();
    const Index dimension = table_.cols() - 1;
    const double* const table = table_.data();
    for (Index first = 0; first < count; first += group) {
      std::array<simd::Pack, group> phases;
#pragma GCC unroll 4
      for (Index j = 0; j < group; ++j) {
        phases[j] = simd::Pack(table[first + j]);
      }
      for (Index axis = 0; axis < dimension; ++axis) {
        const double* const turns = table + (axis + 1) * stride + first;
#pragma GCC unroll 4
        for (Index j = 0; j < group; ++j) {
          phases[j] = simd::mul_add(point[axis], simd::Pack(turns[j]), phases[j]);
        }
      }
#pragma GCC unroll 4
      for (Index j = 0; j < group; ++j) {
        if (first + j < count) {
          body(first + j, phases[j]);
        }
      }
    }
  }

 private:
  static constexpr Index group = 4;

  Index count_;
  Matrix table_;
};

/// Writes the N x 2R features [cos(w.x), sin(w.x)].
inline void fourier_features(const Points& x, const Matrix& frequencies, Block features) {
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

inline Matrix fourier_features(const Points& x, const Matrix& frequencies) {
  Matrix features(x.rows(), 2 * frequencies.rows());
  fourier_features(x, frequencies, features);
  return features;
}

/// The chain rule from a gradient in the features to one in the frequencies, R x d.
inline Matrix frequency_gradient(const Points& x, const Matrix& features,
                                 const Matrix& feature_gradient) {
  const Index count = features.cols() / 2;
  const Matrix phase_gradient =
      feature_gradient.rightCols(count).cwiseProduct(features.leftCols(count)) -
      feature_gradient.leftCols(count).cwiseProduct(features.rightCols(count));
  return transpose_times(phase_gradient, x);
}

/// sum_r amplitude_r cos(w_r.x + 2 pi offset_r), without storing any feature.
inline Vector sum_of_cosines(const Points& x, const Matrix& frequencies, const Vector& amplitudes,
                             const Vector& offsets) {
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

/// |sum_i y_i exp(i w.x_i)|^2 at each frequency.
inline Vector periodogram(const Points& x, const Vector& y, const Matrix& frequencies) {
  Vector power(frequencies.rows());
  parallel_ranges(power.size(), 32, static_cast<double>(x.rows()), [&](Index first, Index size) {
    const Vector sums =
        transpose_times(fourier_features(x, frequencies.middleRows(first, size)), y);
    power.segment(first, size) = sums.head(size).cwiseAbs2() + sums.tail(size).cwiseAbs2();
  });
  return power;
}

}  // namespace bquad::detail
