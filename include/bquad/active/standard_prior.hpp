#pragma once

#include <bquad/measures/any_measure.hpp>
#include <vector>

namespace bquad::detail {

/// A prior as the image of a standard normal vector u, times a weight. Bounds and skew then vanish,
/// and a posterior is as near to Gaussian as it can be made in advance.
class StandardPrior {
 public:
  explicit StandardPrior(const AnyMeasure& prior);

  [[nodiscard]] Vector to_user(Vector u) const;

  [[nodiscard]] Vector from_user(Vector x) const;

  [[nodiscard]] double log_weight(const Vector& x) const;

  /// Of the logarithm of a density's normalising constant.
  [[nodiscard]] double variance() const { return variance_; }

 private:
  static double inside_unit(double probability);

  void normalise(const Box& box);

  const AnyMeasure& prior_;
  std::vector<Marginal> marginals_;
  CholeskyFactor factor_;
  double log_normaliser_ = 0;
  double variance_ = 0;
};

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/active/standard_prior.ipp>
#endif
