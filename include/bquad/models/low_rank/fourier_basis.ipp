#pragma once

#include <bquad/core/rows.hpp>
#include <bquad/models/low_rank/fourier_basis.hpp>
#include <bquad/numerics/functions/special.hpp>
#include <bquad/spectra/features.hpp>
#include <cmath>
#include <complex>

namespace bquad::detail {

BQUAD_INLINE FourierBasis::FourierBasis(const AnyKernel& true_kernel, Matrix frequencies,
                                        Vector origin, const FeatureRule& rule, Execution execution)
    : Basis(true_kernel, "ssbq"),
      origin_(std::move(origin)),
      scale_(std::sqrt(kernel.variance() / static_cast<double>(frequencies.rows()))),
      execution_(std::move(execution)) {
  points = std::move(frequencies);
  if (execution_.device() != nullptr) {
    rows_at_once = rows_for_a_device;
  }
  means = {rule(points, origin_)};
  means.values *= scale_;
  means.deviations *= scale_;
}

BQUAD_INLINE Matrix FourierBasis::features(const Points& x) const {
  Matrix values = fourier_features(centred(x, origin_), points);
  values *= scale_;
  return values;
}

BQUAD_INLINE void FourierBasis::summarise(const Points& x, const Matrix& strengths,
                                          Sums& sums) const {
  const Device* device = execution_.device();
  if (device == nullptr) {
    Basis::summarise(x, strengths, sums);
    return;
  }
  FeatureSums found = device->feature_sums(x, origin_, points, scale_, strengths);
  sums.gram = std::move(found.gram);
  sums.values = found.products.col(0);
  sums.ones = found.products.col(1);
}

BQUAD_INLINE Basis::Evaluator FourierBasis::evaluator(const Matrix& coefficients) const {
  return [this, coefficients](const Points& x) {
    const Index count = points.rows();
    const Matrix offsets_from_origin = centred(x, origin_);
    Matrix values(x.rows(), coefficients.cols());
    Vector amplitudes(count);
    Vector offsets(count);
    for (Index column = 0; column < values.cols(); ++column) {
      for (Index r = 0; r < count; ++r) {
        const std::complex wave(coefficients(r, column), -coefficients(count + r, column));
        amplitudes[r] = scale_ * std::abs(wave);
        offsets[r] = std::arg(wave) / two_pi;
      }
      values.col(column) =
          sum_of_cosines(execution_, offsets_from_origin, points, amplitudes, offsets);
    }
    return values;
  };
}

}  // namespace bquad::detail
