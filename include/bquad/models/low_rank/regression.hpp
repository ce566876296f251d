#pragma once

// The posterior of a low-rank model, from its sums alone. With A = F'F + g I and feature means b,
// the mean is b'A^-1 F'y and the variance is g b'A^-1 b. (The FFBQ paper omits g from both.)

#include <array>
#include <bquad/models/exact_gp.hpp>
#include <bquad/models/low_rank/basis.hpp>
#include <memory>

namespace bquad::detail {

/// The values have covariance amplitude (F F' + ridge / precision).
struct RegressionSettings {
  double amplitude = 1;
  double ridge = 0;
  bool has_mean = false;
  /// If so, `ridge` is only where the search starts.
  bool learn_noise = false;
};

class Regression {
 public:
  Regression(std::shared_ptr<const Basis> basis, Sums sums, const RegressionSettings& settings);

  [[nodiscard]] const Basis& basis() const { return *basis_; }
  [[nodiscard]] double count() const { return sums_.count; }
  [[nodiscard]] double amplitude() const { return settings_.amplitude; }
  [[nodiscard]] double kernel_scale() const;
  [[nodiscard]] double noise_variance() const { return settings_.amplitude * ridge_; }
  [[nodiscard]] double jitter() const;
  [[nodiscard]] double shortfall() const { return *solver_.shortfall; }

  /// If so, each predicted sd costs a solve.
  [[nodiscard]] bool is_iterative() const { return !solver_.factor; }

  [[nodiscard]] double mean() const;

  [[nodiscard]] double model_variance() const;

  [[nodiscard]] double numerical_variance() const;

  /// Two columns: the fitted function, and the quadrature weight of a row of precision 1.
  [[nodiscard]] Matrix fit_and_weights(const Points& x) const;

  /// The pull of a row of precision 1 on its own fitted value. With many rows it is small, and its
  /// average serves.
  [[nodiscard]] Vector leverages(const Points& x) const;

  [[nodiscard]] Prediction predict(const Points& x) const;

  /// Draws of the function less its mean. What the features miss is independent at each point, and
  /// so is all of it if the solver has no factor.
  [[nodiscard]] Matrix deviations(const Points& x, Index count, Random& random) const;

  /// The integral over a discrete measure, with the weights of rows of precision 1 at `rows`.
  [[nodiscard]] IntegralPosterior weighted_sum(const WeightedPoints& set, const Points& rows) const;

 private:
  [[nodiscard]] bool is_small() const;

  [[nodiscard]] Vector leverages_of(const Matrix& features) const;

  /// The share of a constant that the features leave to the mean, at each point.
  [[nodiscard]] Vector unexplained_constant(const Matrix& features) const;

  /// Raises the ridge if it must. The constant mean is one more feature, with no prior, eliminated
  /// last.
  void solve(const NormalEquations& equations, double ridge);

  /// The trace of F'F A^-1, and one for the mean. Unless the model is small, one random probe
  /// estimates it, with an sd of at most the root of twice its value.
  [[nodiscard]] double count_effective_parameters() const;

  std::shared_ptr<const Basis> basis_;
  Sums sums_;
  RegressionSettings settings_;
  RidgeSolver solver_;
  double ridge_ = 0;
  std::array<Vector, 2> coefficients_;  // of the fitted function, and of the weights
  std::array<double, 2> constant_{};
  Vector solved_ones_;
  double constant_variance_ = 0;
  double residual_squares_ = 0;
  double effective_parameters_ = 0;
  Lazy<Basis::Evaluator> evaluator_;
};

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/models/low_rank/regression.ipp>
#endif
