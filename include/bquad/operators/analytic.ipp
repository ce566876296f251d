#pragma once

#include <algorithm>
#include <array>
#include <bquad/operators/analytic.hpp>
#include <bquad/operators/closed_forms/gaussian_terms.hpp>
#include <bquad/operators/closed_forms/matern_line.hpp>
#include <cmath>
#include <functional>
#include <numbers>

namespace bquad {
namespace detail {

inline KernelMeans line_closed_form(double location, std::function<double(double)> mean,
                                    double total, double scale) {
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

inline KernelMeans matern_closed_form(const Scales& kernel, int twice_nu, const LocalLaw& law) {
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

inline KernelMeans brownian_closed_form(double variance, const LocalLaw& law) {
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

inline std::optional<KernelMeans> gaussian_closed_form(const AnyKernel& kernel,
                                                       const AnyMeasure& measure) {
  if (has_gaussian_closed_form(measure)) {
    if (auto sum = kernel.gaussian_sum(1e-3); sum && sum->weights.size() == 1) {
      return gaussian_term_means("analytic", std::move(*sum), measure);
    }
  }
  return std::nullopt;
}

BQUAD_INLINE std::optional<KernelMeans> closed_form_leaf(const AnyKernel& kernel,
                                                         const AnyMeasure& measure,
                                                         const Accuracy& /*accuracy*/) {
  if (const auto* constant = kernel.as<Constant>()) {
    const double variance = constant->variance();
    return line_closed_form(
        0, [=](double) { return variance; }, variance, variance);
  }
  if (measure.dimension == 1 && measure.factors() &&
      local_law(measure.marginals[0]).has_closed_forms()) {
    const LocalLaw& law = local_law(measure.marginals[0]);
    const std::array<const Scales*, 3> materns{kernel.as<Matern12>(), kernel.as<Matern32>(),
                                               kernel.as<Matern52>()};
    for (int order = 0; order < 3; ++order) {
      if (materns[order] != nullptr) {
        return matern_closed_form(*materns[order], 2 * order + 1, law);
      }
    }
    if (const auto* brownian = kernel.as<Brownian>();
        brownian != nullptr && law.family == LocalLaw::Family::uniform) {
      return brownian_closed_form(brownian->variance(), law);
    }
  }
  return gaussian_closed_form(kernel, measure);
}

inline KernelMeans closed_or_refused(std::optional<KernelMeans> means, const AnyKernel& kernel) {
  return supported(std::move(means), kernel, "Analytic has no closed form",
                   {Remedy::separable, Remedy::fft, Remedy::automatic});
}

BQUAD_INLINE KernelMeans RbfClosedForm::means(const AnyKernel& kernel, const AnyMeasure& measure,
                                              double /*aim*/) {
  return closed_or_refused(gaussian_closed_form(kernel, measure), kernel);
}

}  // namespace detail

BQUAD_INLINE detail::KernelMeans Analytic::means(const detail::AnyKernel& kernel,
                                                 const detail::AnyMeasure& measure,
                                                 double /*aim*/) {
  return detail::closed_or_refused(detail::decompose(kernel, measure, {}, detail::closed_form_leaf),
                                   kernel);
}

}  // namespace bquad
