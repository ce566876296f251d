#pragma once

// The exact Gaussian-process posterior, and what it says of the integral.

#include <bquad/models/estimate.hpp>
#include <bquad/models/training/likelihood.hpp>
#include <bquad/operators/kernel_means.hpp>
#include <memory>

namespace bquad::detail {

/// Variances are in the units of the observations.
struct IntegralPosterior {
  Vector weights{};
  double mean = 0;
  double model_variance = 0;  // negative if errors in z and Z have swamped it
  double residual_variance = 0;
  double numerical_variance = 0;

  [[nodiscard]] double statistical_variance() const;
  [[nodiscard]] double variance() const;
};

/// The estimate with its mean and its three sds set.
Estimate with_integral(Estimate estimate, const IntegralPosterior& posterior);

/// If z and Z are off by `error`, the mean squared error of these weights grows by at most this.
double operator_variance(double error, double weight_sum);

/// The values have covariance amplitude (K + diag(noise)).
class ExactGp {
 public:
  struct Settings {
    Vector noise;
    /// Found from the data if 0.
    double amplitude = 1;
    bool leave_one_out = false;
    bool clip_eigenvalues = false;
    /// Relative to the mean of K's diagonal.
    double jitter = 0;
    /// Where the factor is found and kept.
    Execution execution{};
  };

  /// Adds jitter until the factorisation is sound.
  ExactGp(AnyKernel kernel, Observations data, Settings settings);

  [[nodiscard]] const AnyKernel& kernel() const { return kernel_; }
  [[nodiscard]] const Observations& data() const { return data_; }
  [[nodiscard]] const Settings& settings() const { return settings_; }
  [[nodiscard]] const CholeskyFactor& factor() const { return system_->on_host(); }
  [[nodiscard]] double amplitude() const { return amplitude_; }
  [[nodiscard]] double kernel_scale() const { return scale_; }

  [[nodiscard]] Prediction leave_one_out() const;

  [[nodiscard]] IntegralPosterior integral(const Replicates& means) const;

  /// The integral over a discrete measure.
  [[nodiscard]] IntegralPosterior weighted_sum(const WeightedPoints& set) const;

  /// The mean alone, which costs N a point where the sd costs N^2.
  [[nodiscard]] Vector mean_at(const Points& x) const;

  [[nodiscard]] Prediction predict(const Points& x) const;

  /// Draws of the function less its mean. They are exact, and cost the cube of the points.
  [[nodiscard]] Matrix deviations(const Points& x, Index count, Random& random) const;

  /// P = C^-1 - o o'/s, the precision of the values once the mean is unknown.
  [[nodiscard]] Matrix precision() const;

  /// P y
  [[nodiscard]] const Vector& solved_values() const { return solved_values_; }

 private:
  /// Of some linear functions of the process, such as its integral or its values.
  struct Conditioned {
    /// Their covariances with the data, whitened: a column for each.
    Matrix white;
    /// The share of a constant that the data leave to the mean.
    Vector unexplained;
    Vector means;
    /// At unit amplitude.
    Vector variances;
  };

  [[nodiscard]] Conditioned conditioned(Matrix covariances, Vector prior_variances) const;

  /// Sets `system_`, and returns whether its factor is sound.
  bool factorise();

  AnyKernel kernel_;
  Observations data_;
  Settings settings_;
  double scale_;
  std::shared_ptr<FactoredGram> system_;
  WhitenedData white_;
  Vector solved_values_;
  double amplitude_ = 1;
  Vector residuals_;
  Vector residual_sds_;
};

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/models/exact_gp.ipp>
#endif
