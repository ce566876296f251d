#pragma once

// The integral of exp(h), where h is a process fitted to the logarithms of the values.
// It has no closed form, so the posterior mean is integrated on Sobol points, which costs no
// evaluation of the user's function, and the variance is taken to first order in h.

#include <bquad/core/shared.hpp>
#include <bquad/models/process.hpp>
#include <vector>

namespace bquad::detail {

/// Points whose weights integrate against the measure, for any size and replicate number. A
/// larger size starts with the points of a smaller.
using PointSource = Closure<WeightedPoints(Index size, Index replicate)>;

/// A function near exp(h) whose integral is known, which takes most of the sampling error away.
struct ControlVariate {
  Closure<Vector(const Points&)> at;
  double integral = 0;
  double error = 0;
  /// About how many it sums at a point.
  double terms = 0;
};

/// The variances are relative to the square of the integral.
struct ExponentiatedIntegral {
  double integral = 0;
  double model_variance = 0;
  double residual_variance = 0;
  double numerical_variance = 0;
  /// The relative error if the leave-one-out residuals all erred the same way.
  double aligned_error = 0;
  /// The share of the measure that carries the integral, as an effective sample size over its size.
  double evenness = 1;
  /// The derivative of the integral's logarithm in each standardised value of h.
  Vector weights{};

  [[nodiscard]] double statistical_variance() const;
};

/// How many points an integral may take.
struct PointBudget {
  Index most = 0;
  /// Past so many they are costly. They are then taken only if they matter much, and could bring
  /// their own error well below `rival_sd`, which is that of another estimate, and the whole near
  /// it.
  Index cheap = most;
  double rival_sd = infinity;
};

class Exponentiated {
 public:
  static constexpr Index replicates = 8;

  /// The integrand is exp(h - log_unit), so that a caller can keep it within the range of double.
  Exponentiated(const Process& process, double log_unit, PointSource source)
      : process_(process), log_unit_(log_unit), source_(std::move(source)) {}

  /// The measure times exp(h), normalised.
  [[nodiscard]] WeightedPoints tilted_points() const;

  /// The product of exp(h)'s sections through its highest observed point, which is exp(h) itself if
  /// h is additive. Each section is interpolated on a lattice, whose masses integrate it exactly.
  [[nodiscard]] ControlVariate product_control(const AnyMeasure& measure) const;

  /// Takes more points, within the budget, while their error matters.
  [[nodiscard]] ExponentiatedIntegral integrate(const PointBudget& budget,
                                                std::vector<ControlVariate> controls) const;

 private:
  [[nodiscard]] Vector exponentiate(const Vector& standard) const;

  /// To first order, the relative error is the integral of h's error under the measure tilted by
  /// exp(h). Returns the second-order term: the mean of a lognormal is above its median.
  double linearise(ExponentiatedIntegral& result) const;

  /// The mean square sd of h under the tilted measure, in the process's units.
  [[nodiscard]] double mean_variance(const WeightedPoints& tilted) const;

  const Process& process_;
  double log_unit_;
  PointSource source_;
};

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/models/exponentiated.ipp>
#endif
