#pragma once

#include <algorithm>
#include <bquad/kernels/algebra.hpp>

namespace bquad::detail {

BQUAD_INLINE GaussianSum stacked(const GaussianSum& left, const GaussianSum& right) {
  Matrix rates(left.rates.rows() + right.rates.rows(), left.rates.cols());
  rates.topRows(left.rates.rows()) = left.rates;
  rates.bottomRows(right.rates.rows()) = right.rates;
  return {join(left.weights, right.weights), rates, std::max(left.error, right.error)};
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
        all.rates.row(kept++) =
            (left.rates.row(i).cwiseAbs2() + right.rates.row(j).cwiseAbs2()).cwiseSqrt();
      }
    }
  }
  return {all.weights.head(kept), all.rates.topRows(kept), all.error};
}

}  // namespace bquad::detail
