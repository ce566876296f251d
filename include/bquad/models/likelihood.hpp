#pragma once

// The negative log marginal likelihood. The values have covariance v (K + c diag(g)), where c is
// the mean of K's diagonal. The nugget g is the noise variance relative to the signal's. One
// coordinate, the log nugget, sets both it and the amplitude v.

#include <bquad/kernels/execution.hpp>
#include <bquad/models/observations.hpp>
#include <bquad/numerics/cholesky.hpp>

namespace bquad::detail {

/// The least relative noise, which keeps the factorisation clear of rounding.
inline double noise_floor(Index size) {
  return 1e-12 * std::max(1.0, static_cast<double>(size) / 500);
}

/// With fitted noise, g = exp(log_nugget) and v is integrated out. With given noise, c v =
/// exp(-log_nugget). Either way, a higher log nugget means more noise.
struct Nugget {
  const Observations& data;
  double log_nugget;
  double kernel_scale;  // c

  /// The part of g that follows the log nugget.
  [[nodiscard]] Vector varying() const {
    return std::exp(log_nugget) * (data.noise_given() ? data.noise : Vector::Ones(data.size()));
  }

  [[nodiscard]] Vector relative_noise() const {
    return varying().array() + noise_floor(data.size());
  }

  /// `misfit` is q = (y - m)' C^-1 (y - m).
  [[nodiscard]] double amplitude(double misfit) const {
    return data.noise_given() ? std::exp(-log_nugget) / kernel_scale
                              : misfit / data.degrees_of_freedom();
  }

  /// `log_volume` is ln det C, plus ln(1' C^-1 1) if the mean is unknown.
  [[nodiscard]] double loss(double misfit, double log_volume) const {
    const double v = amplitude(misfit);
    return (misfit / v + data.degrees_of_freedom() * std::log(v) + log_volume) / 2;
  }

  /// The loss's derivatives in the log nugget and in c, given those in the diagonal of C.
  [[nodiscard]] std::pair<double, double> slopes(double misfit,
                                                 const Vector& diagonal_slopes) const {
    const double in_log_amplitude = (data.degrees_of_freedom() - misfit / amplitude(misfit)) / 2;
    return {kernel_scale * diagonal_slopes.dot(varying()) - in_log_amplitude,
            diagonal_slopes.dot(relative_noise()) - in_log_amplitude / kernel_scale};
  }
};

/// Returns the loss, or infinity if it cannot be computed. The gradient is in the kernel's
/// parameters, followed by the log nugget.
using Likelihood = std::function<double(const AnyKernel& kernel, double log_nugget,
                                        const Observations& data, Vector* gradient)>;

/// Generalised least squares for the constant mean, in coordinates whitened by C's factor.
struct WhitenedData {
  WhitenedData() = default;

  template <class Factor>
  WhitenedData(const Factor& factor, const Observations& data)
      : ones(Vector::Zero(data.size())), residual(factor.whiten(data.y)) {
    if (data.has_mean) {
      ones = factor.whiten(Vector::Ones(data.size()));
      mean_variance = 1 / ones.squaredNorm();
      mean = ones.dot(residual) * mean_variance;
      residual -= mean * ones;
    }
  }

  Vector ones;  // zero if the mean is known
  Vector residual;
  double mean = 0;
  double mean_variance = 0;  // 1/s
};

/// `whiten` supplies the values, which it may choose so as to suit the covariance.
inline double profiled_likelihood(GramSystem& system, const AnyKernel& kernel, double log_nugget,
                                  const Observations& data, Vector* gradient,
                                  const std::function<WhitenedData()>& whiten) {
  const Nugget noise{data, log_nugget, system.fill(kernel, data.x).mean()};
  if (!system.factor(noise.kernel_scale * noise.relative_noise())) {
    return infinity;
  }
  const WhitenedData white = whiten();
  const double misfit = white.residual.squaredNorm();
  const double loss = noise.loss(
      misfit, system.log_determinant() - (data.has_mean ? std::log(white.mean_variance) : 0));
  if (!std::isfinite(loss)) {
    return infinity;
  }
  if (gradient != nullptr) {
    // d loss = sum(W * dC)/2, with W = C^-1 - o o'/s - a a'/v: one inverse serves every parameter.
    Matrix directions(data.size(), 2);
    directions.col(0) = system.finish_solve(white.ones * std::sqrt(white.mean_variance));
    directions.col(1) = system.finish_solve(white.residual / std::sqrt(noise.amplitude(misfit)));
    const auto [in_log_nugget, in_scale] = noise.slopes(misfit, system.invert(directions) / 2);
    *gradient = join(system.gradient(2 * in_scale / static_cast<double>(data.size())) / 2,
                     Vector::Constant(1, in_log_nugget));
  }
  return loss;
}

inline double plain_likelihood(GramSystem& system, const AnyKernel& kernel, double log_nugget,
                               const Observations& data, Vector* gradient) {
  return profiled_likelihood(system, kernel, log_nugget, data, gradient,
                             [&] { return WhitenedData(system, data); });
}

inline double exact_likelihood(const AnyKernel& kernel, double log_nugget, const Observations& data,
                               Vector* gradient) {
  HostGramSystem system;
  return plain_likelihood(system, kernel, log_nugget, data, gradient);
}

/// A device keeps the points and the matrix from one call to the next.
inline Likelihood exact_likelihood_on(const Execution& execution) {
  if (const Device* device = execution.device()) {
    return [system = device->gram_system()](const AnyKernel& kernel, double log_nugget,
                                            const Observations& data, Vector* gradient) {
      return plain_likelihood(*system, kernel, log_nugget, data, gradient);
    };
  }
  return exact_likelihood;
}

}  // namespace bquad::detail
