#pragma once

#include <algorithm>
#include <bquad/operators/closed_forms/gaussian_terms.hpp>
#include <bquad/operators/separable.hpp>

namespace bquad {
namespace detail {

BQUAD_INLINE std::optional<KernelMeans> separable_means(const AnyKernel& kernel,
                                                        const AnyMeasure& measure,
                                                        const Accuracy& accuracy,
                                                        const TermFormulas& formulas) {
  if (!GaussianTermMeans::serves(measure)) {
    return std::nullopt;
  }
  // The step's formula is an estimate, so the measured error has the last word.
  double aim = std::clamp(accuracy.tolerance / 8, epsilon / 4, 1e-3);
  std::optional<GaussianSum> sum = kernel.gaussian_sum(aim);
  while (sum && sum->error > accuracy.tolerance / 2 && aim > epsilon) {
    aim /= 10;
    sum = kernel.gaussian_sum(aim);
  }
  if (!sum) {
    return std::nullopt;
  }
  return gaussian_term_means("separable", std::move(*sum), measure, formulas);
}

}  // namespace detail

BQUAD_INLINE detail::KernelMeans Separable::means(const detail::AnyKernel& kernel,
                                                  const detail::AnyMeasure& measure,
                                                  double aim) const {
  const auto accuracy = detail::accuracy_for(options_.tolerance, aim);
  return detail::delivered(
      detail::supported(detail::decompose(kernel, measure, accuracy, detail::separable_leaf<>),
                        kernel, "Separable finds no sum of products",
                        {Remedy::fft, Remedy::automatic}),
      accuracy);
}

}  // namespace bquad
