#pragma once

#include <algorithm>
#include <bquad/core/rows.hpp>
#include <bquad/kernels/algebra.hpp>
#include <cmath>

namespace bquad::detail {

BQUAD_INLINE GaussianSum stacked(const GaussianSum& left, const GaussianSum& right) {
  return {join(left.weights, right.weights), stack_rows(left.rates, right.rates),
          std::max(left.error, right.error)};
}

BQUAD_INLINE GaussianSum multiplied(const GaussianSum& left, const GaussianSum& right,
                                    double tolerance) {
  const Index pairs = left.weights.size() * right.weights.size();
  require<Unsupported>(pairs <= 1'000'000, {Remedy::fft, Remedy::quasi_monte_carlo},
                       "the kernel needs ", pairs, " Gaussian terms");
  const double variance = left.weights.sum() * right.weights.sum();
  GaussianSum all{Vector(pairs), Matrix(pairs, left.rates.cols()), left.error + right.error};
  Index kept = 0;
  for (Index i = 0; i < left.weights.size(); ++i) {
    for (Index j = 0; j < right.weights.size(); ++j) {
      const double weight = left.weights[i] * right.weights[j];
      if (weight * static_cast<double>(pairs) < tolerance * variance) {
        all.error += weight / variance;
      } else {
        all.weights[kept] = weight;
        for (Index axis = 0; axis < all.rates.cols(); ++axis) {
          all.rates(kept, axis) =
              std::sqrt(square(left.rates(i, axis)) + square(right.rates(j, axis)));
        }
        ++kept;
      }
    }
  }
  return {select_rows(all.weights, every_row(kept)), select_rows(all.rates, every_row(kept)),
          all.error};
}

}  // namespace bquad::detail
