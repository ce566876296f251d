#pragma once

#include <bquad/core/rows.hpp>
#include <bquad/models/trends/tone_trend.hpp>
#include <bquad/spectra/features.hpp>
#include <cmath>

namespace bquad::detail {

BQUAD_INLINE std::string ToneTrend::name() const {
  return frequencies_.rows() == 1 ? "sinusoid" : text("sum of ", frequencies_.rows(), " sinusoids");
}

BQUAD_INLINE Matrix ToneTrend::features(const Points& x) const {
  Matrix values = Matrix::Ones(x.rows(), size());
  fourier_features(centred(x, origin_), frequencies_, values.leftCols(size() - 1));
  return values;
}

BQUAD_INLINE FeatureMeans ToneTrend::means(const AnyMeasure& measure) const {
  const FeatureMeans waves = feature_means(Automatic(), measure, frequencies_, origin_);
  return {waves.method, join(waves.values, Vector::Ones(1)),
          stack_rows(waves.deviations, Matrix::Zero(1, waves.deviations.cols()))};
}

BQUAD_INLINE double ToneTrend::log_choices() const {
  return static_cast<double>(frequencies_.size()) * std::log(static_cast<double>(rows_));
}

}  // namespace bquad::detail
