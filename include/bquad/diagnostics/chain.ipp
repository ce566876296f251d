#pragma once

#include <algorithm>
#include <bquad/core/columns.hpp>
#include <bquad/core/errors.hpp>
#include <bquad/diagnostics/chain.hpp>
#include <bquad/numerics/functions/special.hpp>
#include <cmath>

namespace bquad::detail {

BQUAD_INLINE ChainError chain_error(const Vector& values, const Vector& weights) {
  // Longer chains are summed in blocks, which bounds the cost and changes no long-run variance.
  constexpr Index most_terms = 4096;
  // The rule of Vehtari and others (2021) for one chain.
  constexpr double advised_draws = 100;
  const Vector deviations = shifted(values, -weights.dot(values));
  const Index block = ceil_div(values.size(), most_terms);
  Vector terms = Vector::Zero(ceil_div(values.size(), block));
  for (Index row = 0; row < values.size(); ++row) {
    terms[row / block] += weights[row] * deviations[row];
  }
  const Index count = terms.size();
  const auto covariance = [&](Index lag) {
    return dot(terms.data(), terms.data() + lag, count - lag);
  };
  // Geyer's (1992) initial monotone sequence: sums of neighbouring lags are positive and fall.
  double variance = -covariance(0);
  double pair = infinity;
  Index lags = 0;
  for (; lags < count / 4; lags += 2) {
    pair = std::min(pair, covariance(lags) + covariance(lags + 1));
    if (pair <= 0) {
      break;
    }
    variance += 2 * pair;
  }
  // An antithetic chain may gain over independent draws, but not without limit.
  variance = std::max(variance, covariance(0) / std::log10(static_cast<double>(count)));
  if (variance <= 0) {
    return {};
  }
  // Taking out the chain's own mean lowers every covariance, by one degree of freedom in all.
  const double freedom =
      static_cast<double>(count) / static_cast<double>(std::max<Index>(2 * lags - 1, 1));
  constexpr double tail = 0.025;
  ChainError error{std::sqrt(variance * freedom / (freedom - 1)) * student_quantile(tail, freedom) /
                   normal_quantile(tail)};
  if (const double draws = weights.dot(products_of(deviations, deviations)) / variance;
      draws < advised_draws) {
    error.warnings.push_back(
        {"short_chain", text("The chain is worth only about ", std::lround(draws),
                             " independent draws, so its own error is known only roughly. Run it "
                             "for longer, and check that its burn-in was left out.")});
  }
  return error;
}

}  // namespace bquad::detail
