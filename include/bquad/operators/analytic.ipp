#pragma once

#include <algorithm>
#include <array>
#include <bquad/core/shared.hpp>
#include <bquad/operators/analytic.hpp>
#include <bquad/operators/closed_forms/gaussian_terms.hpp>
#include <bquad/operators/closed_forms/matern_line.hpp>
#include <cmath>
#include <numbers>

namespace bquad {
namespace detail {

inline KernelMeans line_closed_form(double location, Closure<double(double)> mean, double total,
                                    double scale) {
  return {.method = "analytic",
          .at =
              [location, mean = std::move(mean)](const Points& x) {
                Vector z(x.rows());
                for (Index row = 0; row < z.size(); ++row) {
                  z[row] = mean(x(row, 0) - location);
                }
                return z;
              },
          .total = known(total),
          .error = known(4 * closed_form_error * scale),
          .scale = scale};
}

inline KernelMeans matern_line_means(const Scales& kernel, int twice_nu, const LocalLaw& law) {
  const double variance = kernel.variance();
  const MaternPolynomial c{1, twice_nu > 1 ? 1.0 : 0.0, twice_nu > 3 ? 1.0 / 3 : 0.0};
  const double rate = std::sqrt(twice_nu) / kernel.lengthscales()[0];
  const double scale = rate * law.scale;
  const bool box = law.family == LocalLaw::Family::uniform;
  const auto mean = box ? matern_box_mean : matern_normal_mean;
  const double total =
      box ? matern_box_total(c, scale) : matern_normal_mean(c, 0, std::numbers::sqrt2 * scale);
  return line_closed_form(
      law.location, [=](double offset) { return variance * mean(c, rate * offset, scale); },
      variance * total, variance);
}

inline KernelMeans brownian_line_means(double variance, const LocalLaw& law) {
  const double lower = law.location;
  const double width = law.scale;
  Brownian::require_domain(lower);
  const auto mean = [=](double offset) {
    Brownian::require_domain(lower + offset);
    const double within = std::clamp(offset, 0.0, width);
    return variance * (lower + std::min(offset, width) - within * within / (2 * width));
  };
  return line_closed_form(lower, mean, variance * (lower + width / 3), variance * (lower + width));
}

inline bool has_gaussian_closed_form(const AnyMeasure& measure) {
  if (!measure.components.empty()) {
    return measure.components.front().gaussian != nullptr;
  }
  return measure.gaussian ||
         (measure.factors() && std::all_of(measure.marginals.begin(), measure.marginals.end(),
                                           [](const Marginal& marginal) {
                                             return local_law(marginal).has_closed_forms() ||
                                                    local_law(marginal).has_atoms();
                                           }));
}

/// Null unless the measure is one uniform or normal input.
inline const LocalLaw* closed_line_law(const AnyMeasure& measure) {
  return measure.dimension == 1 && measure.factors() &&
                 local_law(measure.marginals[0]).has_closed_forms()
             ? &local_law(measure.marginals[0])
             : nullptr;
}

BQUAD_INLINE std::optional<KernelMeans> constant_closed_form(const AnyKernel& kernel) {
  const auto* constant = kernel.as<Constant>();
  if (constant == nullptr) {
    return std::nullopt;
  }
  const double variance = constant->variance();
  return line_closed_form(
      0, [=](double) { return variance; }, variance, variance);
}

BQUAD_INLINE std::optional<KernelMeans> matern_closed_form(const AnyKernel& kernel,
                                                           const AnyMeasure& measure) {
  const LocalLaw* law = closed_line_law(measure);
  const std::array<const Scales*, 3> materns{kernel.as<Matern12>(), kernel.as<Matern32>(),
                                             kernel.as<Matern52>()};
  for (int order = 0; order < 3 && law != nullptr; ++order) {
    if (materns[order] != nullptr) {
      return matern_line_means(*materns[order], 2 * order + 1, *law);
    }
  }
  return std::nullopt;
}

BQUAD_INLINE std::optional<KernelMeans> brownian_closed_form(const AnyKernel& kernel,
                                                             const AnyMeasure& measure) {
  const LocalLaw* law = closed_line_law(measure);
  const auto* brownian = kernel.as<Brownian>();
  if (brownian == nullptr || law == nullptr || law->family != LocalLaw::Family::uniform) {
    return std::nullopt;
  }
  return brownian_line_means(brownian->variance(), *law);
}

BQUAD_INLINE std::optional<KernelMeans> gaussian_closed_form(const AnyKernel& kernel,
                                                             const AnyMeasure& measure,
                                                             const TermFormulas& formulas) {
  if (has_gaussian_closed_form(measure)) {
    if (auto sum = kernel.gaussian_sum(1e-3); sum && sum->weights.size() == 1) {
      return gaussian_term_means("analytic", std::move(*sum), measure, formulas);
    }
  }
  return std::nullopt;
}

BQUAD_INLINE KernelMeans closed_or_refused(std::optional<KernelMeans> means,
                                           const AnyKernel& kernel) {
  return supported(std::move(means), kernel, "Analytic has no closed form",
                   {Remedy::separable, Remedy::fft, Remedy::automatic});
}

}  // namespace detail

BQUAD_INLINE detail::KernelMeans Analytic::means(const detail::AnyKernel& kernel,
                                                 const detail::AnyMeasure& measure,
                                                 double /*aim*/) {
  return detail::closed_or_refused(
      detail::decompose(kernel, measure, {}, detail::closed_form_leaf<>), kernel);
}

}  // namespace bquad
