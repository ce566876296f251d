#pragma once

#include <algorithm>
#include <bquad/core/rows.hpp>
#include <bquad/numerics/empirical.hpp>
#include <bquad/numerics/functions/simd.hpp>
#include <cmath>
#include <utility>

namespace bquad::detail {

BQUAD_INLINE EmpiricalLaw::EmpiricalLaw(const Vector& values, const Vector& weights) {
  std::vector<Index> order = ascending_order(values);
  std::erase_if(order, [&](Index i) { return weights[i] <= 0; });
  values_ = select_rows(values, order);
  ends_ = Vector::Zero(size() + 1);
  for (Index i = 0; i < size(); ++i) {
    ends_[i + 1] = ends_[i] + weights[order[i]];
  }
  ends_ /= ends_[size()];
}

BQUAD_INLINE double EmpiricalLaw::sd_between(double lower, double upper) const {
  const Vector weights = tabulate(size(), [&](Index i) { return ends_[i + 1] - ends_[i]; });
  const auto clamped = [=](simd::Pack value) -> simd::Pack {
    return simd::min(simd::max(value, simd::Pack(lower)), simd::Pack(upper));
  };
  // So that equal values give exactly 0.
  const double middle_value = std::min(std::max(values_[size() / 2], lower), upper);
  const Vector values =
      simd::mapped([&](simd::Pack value) { return clamped(value) - middle_value; }, values_);
  return std::sqrt(weights.dot(simd::mapped(
      [mean = weights.dot(values)](simd::Pack value) { return square(value - mean); }, values)));
}

BQUAD_INLINE double EmpiricalLaw::quantile(double probability) const {
  const double* const first = ends_.data() + 1;
  return values_[std::lower_bound(first, first + size() - 1, probability) - first];
}

BQUAD_INLINE double EmpiricalLaw::cdf(double x) const {
  return ends_[std::upper_bound(values_.data(), values_.data() + size(), x) - values_.data()];
}

BQUAD_INLINE double EmpiricalLaw::chance_below(double x) const {
  return ends_[std::lower_bound(values_.data(), values_.data() + size(), x) - values_.data()];
}

BQUAD_INLINE double EmpiricalLaw::smooth_quantile(double probability) const {
  const double* const first = ends_.data() + 1;
  const Index place = std::lower_bound(first, first + size() - 1, probability) - first;
  const Index left = probability < middle(place) ? place - 1 : place;
  if (left < 0 || left + 1 == size() || middle(left + 1) == middle(left)) {
    return values_[place];
  }
  return std::lerp(values_[left], values_[left + 1],
                   (probability - middle(left)) / (middle(left + 1) - middle(left)));
}

BQUAD_INLINE double EmpiricalLaw::smooth_cdf(double x) const {
  const Index right = std::upper_bound(values_.data(), values_.data() + size(), x) - values_.data();
  if (right == 0 || right == size()) {
    return ends_[right];
  }
  return std::lerp(middle(right - 1), middle(right),
                   (x - values_[right - 1]) / (values_[right] - values_[right - 1]));
}

}  // namespace bquad::detail
