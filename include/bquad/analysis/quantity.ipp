#pragma once

#include <algorithm>
#include <bquad/analysis/quantity.hpp>
#include <bquad/core/errors.hpp>
#include <bquad/numerics/functions/special.hpp>
#include <cmath>
#include <utility>

namespace bquad {

BQUAD_INLINE Quantity::Quantity(double estimate, detail::Uncertainty uncertainty,
                                std::vector<Warning> reasons)
    : value(std::clamp(estimate, uncertainty.range.lower, uncertainty.range.upper)),
      warnings(std::move(reasons)),
      uncertainty_(std::move(uncertainty)) {}

BQUAD_INLINE Quantity Quantity::kept_within(const Interval& limits) const {
  detail::Uncertainty narrower = uncertainty_;
  for (double* end : {&narrower.range.lower, &narrower.range.upper}) {
    *end = std::clamp(*end, limits.lower, limits.upper);
  }
  return {value, std::move(narrower), warnings};
}

BQUAD_INLINE Quantity Quantity::complement() const {
  const auto& [errors, sd_below, sd_above, range, is_mirrored] = uncertainty_;
  return {1 - value,
          {errors, sd_above, sd_below, {1 - range.upper, 1 - range.lower}, !is_mirrored},
          warnings};
}

BQUAD_INLINE Interval Quantity::interval(double probability) const {
  // Farther out there are too few draws, so their tails are continued as Student's t.
  constexpr double least_drawn_tail = 0.025;
  constexpr double tail_freedom = 7;
  const double tail = (1 - detail::require_fraction("probability", probability)) / 2;
  const double drawn = std::max(tail, least_drawn_tail);
  const double stretch = tail < drawn ? detail::student_quantile(tail, tail_freedom) /
                                            detail::student_quantile(drawn, tail_freedom)
                                      : 1;
  const auto reach = [&](double level, double sign, double sd) {
    const detail::EmpiricalLaw& errors = uncertainty_.errors;
    const double by_draws =
        errors.size() == 0
            ? 0
            : std::max(uncertainty_.is_mirrored ? -sign * errors.smooth_quantile(1 - level)
                                                : sign * errors.smooth_quantile(level),
                       0.0);
    return stretch * std::hypot(by_draws, sd * detail::normal_quantile(drawn));
  };
  return {std::max(value - reach(drawn, -1, uncertainty_.sd_below), uncertainty_.range.lower),
          std::min(value + reach(1 - drawn, 1, uncertainty_.sd_above), uncertainty_.range.upper)};
}

}  // namespace bquad
