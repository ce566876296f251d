#pragma once

// Chooses the terms of a sparse polynomial by forward selection. A term that is taken makes its
// neighbours candidates, so high degrees are reached without listing them all.

#include <bquad/models/trends/polynomial_trend.hpp>
#include <memory>

namespace bquad::detail {

struct FoundPolynomial {
  std::shared_ptr<const PolynomialTrend> trend;
  /// The root mean square of its leave-one-out errors.
  double misfit = infinity;
};

/// `data` have been through the map whose measure the bases are for. If there are `kept_axes`,
/// another input comes in only by itself or in a pair, and not by growing a term that lacks it.
/// The terms are chosen to suit any gradients too, and to stand beside any covariate.
FoundPolynomial search_polynomial(const Observations& data, const PolynomialBases& bases,
                                  const std::vector<Index>& kept_axes, const Progress& progress);

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/ensemble/search/polynomial_search.ipp>
#endif
