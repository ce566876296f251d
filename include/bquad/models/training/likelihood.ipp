#pragma once

#include <algorithm>
#include <bquad/core/columns.hpp>
#include <bquad/core/function_ref.hpp>
#include <bquad/models/training/likelihood.hpp>
#include <cmath>

namespace bquad::detail {

BQUAD_INLINE double noise_floor(Index size) {
  return 2 * epsilon * std::max(static_cast<double>(size), 32.0);
}

BQUAD_INLINE Vector Nugget::varying() const {
  const double nugget = std::exp(log_nugget);
  const Index values = data.size() - data.slopes;  // the kernel holds the noise of the slopes
  return tabulate(data.size(), [&](Index i) {
    return i < values ? nugget * (data.noise_given() ? data.noise[i] : 1) : 0;
  });
}

BQUAD_INLINE Vector Nugget::relative_noise() const {
  Vector noise = varying();
  transform_entries(noise,
                    [floor = noise_floor(data.size())](double part) { return part + floor; });
  return noise;
}

BQUAD_INLINE double Nugget::amplitude(double misfit) const {
  return data.noise_given() ? std::exp(-log_nugget) / kernel_scale
                            : misfit / data.degrees_of_freedom();
}

BQUAD_INLINE double Nugget::loss(double misfit, double log_volume) const {
  const double v = amplitude(misfit);
  return (misfit / v + data.degrees_of_freedom() * std::log(v) + log_volume) / 2;
}

BQUAD_INLINE std::pair<double, double> Nugget::slopes(double misfit,
                                                      const Vector& diagonal_slopes) const {
  const double in_log_amplitude = (data.degrees_of_freedom() - misfit / amplitude(misfit)) / 2;
  return {kernel_scale * diagonal_slopes.dot(varying()) - in_log_amplitude,
          diagonal_slopes.dot(relative_noise()) - in_log_amplitude / kernel_scale};
}

BQUAD_INLINE void WhitenedData::remove(Vector column) {
  add_multiple(column.data(), -ones.dot(column) * mean_variance, ones.data(), ones.size());
  column.normalize();
  add_multiple(residual.data(), -column.dot(residual), column.data(), column.size());
}

BQUAD_INLINE double profiled_likelihood(GramSystem& system, const AnyKernel& kernel,
                                        double log_nugget, const Observations& data,
                                        Vector* gradient, FunctionRef<WhitenedData()> whiten) {
  const Nugget noise{data, log_nugget, system.fill(kernel, data.x).mean()};
  if (!system.factor(noise.kernel_scale * noise.relative_noise())) {
    return infinity;
  }
  const WhitenedData white = whiten();
  const double misfit = white.residual.squaredNorm();
  const double loss = noise.loss(
      misfit, system.log_determinant() - (data.has_mean ? std::log(white.mean_variance) : 0));
  if (!is_finite(loss)) {
    return infinity;
  }
  if (gradient != nullptr) {
    // d loss = sum(W * dC)/2, with W = C^-1 - o o'/s - a a'/v: one inverse serves every parameter.
    Matrix directions(data.size(), 2);
    set_column(directions, 0,
               system.finish_solve(Vector(std::sqrt(white.mean_variance) * white.ones)));
    set_column(directions, 1,
               system.finish_solve(Vector(white.residual / std::sqrt(noise.amplitude(misfit)))));
    const auto [in_log_nugget, in_scale] = noise.slopes(misfit, system.invert(directions) / 2);
    *gradient = join(system.gradient(2 * in_scale / static_cast<double>(data.size())) / 2,
                     Vector::Constant(1, in_log_nugget));
  }
  return loss;
}

BQUAD_INLINE double exact_likelihood(const AnyKernel& kernel, double log_nugget,
                                     const Observations& data, Vector* gradient) {
  return exact_likelihood_on({})(kernel, log_nugget, data, gradient);
}

BQUAD_INLINE Likelihood exact_likelihood_on(const Execution& execution) {
  return [execution](const AnyKernel& kernel, double log_nugget, const Observations& given,
                     Vector* gradient) {
    const Observations data = stacked(given);
    const std::shared_ptr<GramSystem> system = gram_system(execution);
    return profiled_likelihood(*system, kernel, log_nugget, data, gradient,
                               [&] { return WhitenedData(*system, data); });
  };
}

}  // namespace bquad::detail
