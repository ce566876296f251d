#pragma once

// The negative log marginal likelihood. The values have covariance v (K + c diag(g)), where c is
// the mean of K's diagonal. The nugget g is the noise variance relative to the signal's. One
// coordinate, the log nugget, sets both it and the amplitude v.

#include <bquad/core/columns.hpp>
#include <bquad/core/shared.hpp>
#include <bquad/kernels/matrices/gram_system.hpp>
#include <bquad/models/observations.hpp>
#include <utility>

namespace bquad::detail {

/// The least relative noise, which keeps the factorisation clear of rounding.
double noise_floor(Index size);

/// With fitted noise, g = exp(log_nugget) and v is integrated out. With given noise, c v =
/// exp(-log_nugget). Either way, a higher log nugget means more noise.
struct Nugget {
  const Observations& data;
  double log_nugget;
  double kernel_scale;  // c

  /// The part of g that follows the log nugget.
  [[nodiscard]] Vector varying() const;

  [[nodiscard]] Vector relative_noise() const;

  /// `misfit` is q = (y - m)' C^-1 (y - m).
  [[nodiscard]] double amplitude(double misfit) const;

  /// `log_volume` is ln det C, plus ln(1' C^-1 1) if the mean is unknown.
  [[nodiscard]] double loss(double misfit, double log_volume) const;

  /// The loss's derivatives in the log nugget and in c, given those in the diagonal of C.
  [[nodiscard]] std::pair<double, double> slopes(double misfit,
                                                 const Vector& diagonal_slopes) const;
};

/// Returns the loss, or infinity if it cannot be computed. The gradient is in the kernel's
/// parameters, followed by the log nugget.
using Likelihood = Closure<double(const AnyKernel& kernel, double log_nugget,
                                  const Observations& data, Vector* gradient)>;

/// Generalised least squares for the constant mean, in coordinates whitened by C's factor.
struct WhitenedData {
  WhitenedData() = default;

  template <class Factor>
  WhitenedData(const Factor& factor, const Observations& data)
      : ones(Vector::Zero(data.size())), residual(factor.whiten(data.y)) {
    if (data.has_mean) {
      ones = factor.whiten(data.ones());
      mean_variance = 1 / ones.squaredNorm();
      mean = ones.dot(residual) * mean_variance;
      add_multiple(residual.data(), -mean, ones.data(), ones.size());
    }
    if (data.covariate.size() > 0) {
      remove(factor.whiten(data.covariate));
    }
  }

  /// Takes the best multiple of another whitened column from the residual.
  void remove(Vector column);

  Vector ones;  // zero if the mean is known
  Vector residual;
  double mean = 0;
  double mean_variance = 0;  // 1/s
};

/// `whiten` supplies the values, which it may choose so as to suit the covariance.
double profiled_likelihood(GramSystem& system, const AnyKernel& kernel, double log_nugget,
                           const Observations& data, Vector* gradient,
                           FunctionRef<WhitenedData()> whiten);

/// If the data have gradients, the kernel is `Differentiated`.
double exact_likelihood(const AnyKernel& kernel, double log_nugget, const Observations& data,
                        Vector* gradient);

Likelihood exact_likelihood_on(const Execution& execution);

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/models/training/likelihood.ipp>
#endif
