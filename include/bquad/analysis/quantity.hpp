#pragma once

#include <bquad/models/estimate.hpp>
#include <bquad/numerics/empirical.hpp>
#include <vector>

namespace bquad {
namespace detail {

/// How far the truth may lie from an estimate.
struct Uncertainty {
  /// The truth less the estimate, by each draw of the function. Empty if there is no such error.
  EmpiricalLaw errors{};
  /// Of further errors below and above, which are taken as normal.
  double sd_below = 0;
  double sd_above = 0;
  /// What the quantity can be.
  Interval range{-infinity, infinity};
  /// Whether the `errors` are of the opposite sign.
  bool is_mirrored = false;
};

}  // namespace detail

/// An answer about the function, such as its spread or a quantile, with how wrong it may be. Unlike
/// an `Estimate`, its interval need not be symmetric.
class Quantity {
 public:
  Quantity() = default;

  /// For the library's use.
  Quantity(double estimate, detail::Uncertainty uncertainty, std::vector<Warning> reasons);

  /// The central interval that holds the truth with the given probability. It covers both what the
  /// rows leave unknown and the error of sampling the measure, and always contains `value`. Throws
  /// `std::invalid_argument` unless the probability is strictly between 0 and 1.
  [[nodiscard]] Interval interval(double probability = 0.95) const;

  /// For the library's use.
  [[nodiscard]] const Interval& range() const { return uncertainty_.range; }
  [[nodiscard]] Quantity kept_within(const Interval& limits) const;

  /// Of a probability: that of the opposite event.
  [[nodiscard]] Quantity complement() const;

  /// The best estimate.
  double value = 0;
  /// Reasons to doubt it. Read them before you trust the interval.
  std::vector<Warning> warnings;

 private:
  detail::Uncertainty uncertainty_;
};

/// Sobol's indices: the shares of the output's variance that each input accounts for.
struct Sensitivity {
  /// For each input, the share that it explains alone. Learning its value would remove that much.
  std::vector<Quantity> first{};
  /// For each input, the share in which it takes any part. Near 0, the input can be fixed.
  std::vector<Quantity> total{};
  /// The share that no input explains: chance, or variation finer than the rows can follow.
  Quantity unexplained{};
};

}  // namespace bquad

#ifndef BQUAD_COMPILED
#include <bquad/analysis/quantity.ipp>
#endif
