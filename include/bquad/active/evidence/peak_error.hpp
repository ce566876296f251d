#pragma once

#include <bquad/active/evidence/peak.hpp>

namespace bquad::detail {

/// How well the logarithm of a peak's mass is known.
struct PeakError {
  double model_variance = 0;
  /// After the checks against the rows.
  double variance = 0;
  /// By how much its mean exceeds the mass of the mean heights.
  double bias = 0;
  /// How much more it may be, beyond the ends of a ridge, as an sd.
  double upward = 0;
  /// Whether the process knows too little of the peak for that variance to be trusted.
  bool is_unsettled = false;
};

/// `sample` is one of the peak's own.
PeakError peak_error(const Peak& peak, const Survey& survey, const Nodes& sample);

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/active/evidence/peak_error.ipp>
#endif
