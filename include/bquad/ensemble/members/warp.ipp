#pragma once

#include <bquad/core/rows.hpp>
#include <bquad/ensemble/members/warp.hpp>
#include <cmath>

namespace bquad::detail {

BQUAD_INLINE Vector logarithms_of(const Vector& values) {
  return values.unaryExpr([](double value) { return std::log(value); });
}

BQUAD_INLINE Warp Warp::linear(const Observations& mapped, const InputMap& map) {
  if (!map.reweights()) {
    return {};
  }
  // Measured from its value where the ratio is greatest, the product stays small.
  const Vector ratios = map.ratios(mapped.x);
  Index heaviest = 0;
  ratios.maxCoeff(&heaviest);
  const double anchor = mapped.y[heaviest];
  const double scale = column_spreads((mapped.y.array() - anchor) * ratios.array())[0];
  return {.anchor = anchor, .scale = scale > 0 ? scale : 1};
}

BQUAD_INLINE Vector Warp::heights(const Observations& data) const {
  return (sign * data.uncentred.array() - anchor) + std::exp(log_gap);
}

BQUAD_INLINE double Warp::origin() const { return sign * (anchor - std::exp(log_gap)) - centre; }

BQUAD_INLINE Observations Warp::apply(Observations mapped, const InputMap& map) const {
  if (logarithmic) {
    Observations logarithms =
        standardised_observations(mapped.x, logarithms_of(heights(mapped)), {}, mapped.x.cols());
    if (mapped.has_gradients()) {
      logarithms.gradients =
          (sign / logarithms.scale * heights(mapped).cwiseInverse()).asDiagonal() *
          mapped.gradients;
    }
    return logarithms;
  }
  if (map.reweights()) {
    const Vector factors = map.ratios(mapped.x) / scale;
    mapped.y = (mapped.y.array() - anchor) * factors.array();
    if (mapped.has_gradients()) {
      mapped.gradients = factors.asDiagonal() * mapped.gradients;
      for (const LogarithmicAxis& each : map.changes().shifted_logarithms) {
        mapped.gradients.col(each.axis) +=
            each.span() * mapped.y;  // the ratio grows as exp(span t)
      }
    }
    if (mapped.noise_given()) {
      mapped.noise.array() *= factors.array().square();
    }
  }
  return mapped;
}

BQUAD_INLINE Unwarped Warp::undo(const Vector& h, const Observations& warped,
                                 const Vector& ratios) const {
  if (!logarithmic) {
    const Vector slopes = scale * ratios.cwiseInverse();
    return {anchor + slopes.array() * h.array(), slopes};
  }
  const Vector signed_heights =
      sign * (warped.offset + warped.scale * h.array()).min(greatest_exponent).exp();
  return {signed_heights.array() + origin(), warped.scale * signed_heights};
}

}  // namespace bquad::detail
