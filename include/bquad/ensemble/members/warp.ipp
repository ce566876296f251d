#pragma once

#include <bquad/core/rows.hpp>
#include <bquad/ensemble/members/warp.hpp>
#include <cmath>

namespace bquad::detail {

BQUAD_INLINE Warp Warp::linear(const Observations& mapped, const InputMap& map) {
  if (!map.reweights()) {
    return {};
  }
  // Measured from its value where the ratio is greatest, the product stays small.
  const Vector ratios = map.ratios(mapped.x);
  Index heaviest = 0;
  ratios.maxCoeff(&heaviest);
  const double anchor = mapped.y[heaviest];
  const double scale = column_spreads(products_of(shifted(mapped.y, -anchor), ratios))[0];
  return {.anchor = anchor, .scale = scale > 0 ? scale : 1};
}

BQUAD_INLINE Vector Warp::heights(const Observations& data) const {
  return entrywise(data.uncentred, [&, gap = std::exp(log_gap)](double value) {
    return (sign * value - anchor) + gap;
  });
}

BQUAD_INLINE double Warp::origin() const { return sign * (anchor - std::exp(log_gap)) - centre; }

BQUAD_INLINE Observations Warp::apply(Observations mapped, const InputMap& map) const {
  if (logarithmic) {
    Observations logarithms =
        standardised_observations(mapped.x, logarithms_of(heights(mapped)), {}, mapped.x.cols());
    if (mapped.has_gradients()) {
      logarithms.gradients =
          scaled_rows(mapped.gradients, sign / logarithms.scale * reciprocals_of(heights(mapped)));
    }
    return logarithms;
  }
  if (map.reweights()) {
    const Vector factors = map.ratios(mapped.x) / scale;
    mapped.y = products_of(shifted(mapped.y, -anchor), factors);
    if (mapped.has_gradients()) {
      mapped.gradients = scaled_rows(mapped.gradients, factors);
      for (const LogarithmicAxis& each : map.changes().shifted_logarithms) {
        // The ratio grows as exp(span t).
        add_multiple(column_of(mapped.gradients, each.axis), each.span(), mapped.y.data(),
                     mapped.size());
      }
    }
    if (mapped.noise_given()) {
      mapped.noise = products_of(products_of(factors, factors), mapped.noise);
    }
  }
  return mapped;
}

BQUAD_INLINE Unwarped Warp::undo(const Vector& h, const Observations& warped,
                                 const Vector& ratios) const {
  if (!logarithmic) {
    const Vector slopes = scale * reciprocals_of(ratios);
    return {shifted(products_of(slopes, h), anchor), slopes};
  }
  const Vector signed_heights =
      sign * exponentials_of(entrywise(h, [&](double each) {
        return std::min(warped.offset + warped.scale * each, greatest_exponent);
      }));
  return {shifted(signed_heights, origin()), warped.scale * signed_heights};
}

}  // namespace bquad::detail
