#pragma once

// Fourier features. Frequencies are angular, one in each row.

#include <array>
#include <bquad/numerics/functions/simd.hpp>

namespace bquad::detail {

/// The angles offset_r + w_r.x, in turns.
class Phases {
 public:
  Phases(const Matrix& frequencies, const Vector& offsets);

  /// Calls body(r, phase). Several are formed at once, which hides the latency of each.
  template <class Body>
  BQUAD_ALWAYS_INLINE void for_each(const simd::Pack* point, Body body) const {
    const Index count = count_;
    const Index stride = table_.rows();
    const Index dimension = table_.cols() - 1;
    const double* const table = table_.data();
    for (Index first = 0; first < count; first += group) {
      std::array<simd::Pack, group> phases;
      BQUAD_UNROLL(4)
      for (Index j = 0; j < group; ++j) {
        phases[j] = simd::Pack(table[first + j]);
      }
      for (Index axis = 0; axis < dimension; ++axis) {
        const double* const turns = table + (axis + 1) * stride + first;
        BQUAD_UNROLL(4)
        for (Index j = 0; j < group; ++j) {
          phases[j] = simd::mul_add(point[axis], simd::Pack(turns[j]), phases[j]);
        }
      }
      BQUAD_UNROLL(4)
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
void fourier_features(const Points& x, const Matrix& frequencies, Block features);

Matrix fourier_features(const Points& x, const Matrix& frequencies);

/// The chain rule from a gradient in the features to one in the frequencies, R x d.
Matrix frequency_gradient(const Points& x, const Matrix& features, const Matrix& feature_gradient);

/// sum_r amplitude_r cos(w_r.x + 2 pi offset_r), without storing any feature.
Vector sum_of_cosines(const Points& x, const Matrix& frequencies, const Vector& amplitudes,
                      const Vector& offsets);

/// |sum_i y_i exp(i w.x_i)|^2 at each frequency.
Vector periodogram(const Points& x, const Vector& y, const Matrix& frequencies);

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/spectra/features.ipp>
#endif
