#pragma once

#include <bquad/core/rows.hpp>
#include <bquad/core/types.hpp>
#include <vector>

namespace bquad::detail {

/// The distribution of some weighted values.
class EmpiricalLaw {
 public:
  EmpiricalLaw() = default;

  /// The weights are rescaled to sum to 1.
  EmpiricalLaw(const Vector& values, const Vector& weights);

  [[nodiscard]] Index size() const { return values_.size(); }
  [[nodiscard]] double sd() const { return sd_between(values_[0], values_[size() - 1]); }

  /// The sd once every value has been clamped.
  [[nodiscard]] double sd_between(double lower, double upper) const;

  /// The least value whose cdf reaches the probability.
  [[nodiscard]] double quantile(double probability) const;

  /// The probability of a value at most x.
  [[nodiscard]] double cdf(double x) const;
  /// Of one strictly below it. The next lower double would not do, where a host flushes tiny
  /// numbers to zero.
  [[nodiscard]] double chance_below(double x) const;

  /// `quantile` and `cdf`, with each step replaced by a slope to the middle of the next.
  [[nodiscard]] double smooth_quantile(double probability) const;
  [[nodiscard]] double smooth_cdf(double x) const;

 private:
  [[nodiscard]] double middle(Index place) const { return (ends_[place] + ends_[place + 1]) / 2; }

  Vector values_;  // ascending
  Vector ends_;    // of each value's step in the cdf, from 0 to 1
};

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/numerics/empirical.ipp>
#endif
