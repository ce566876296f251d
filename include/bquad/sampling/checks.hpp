#pragma once

// Tests of whether draws follow N(0, K + noise). Both factor the covariance exactly.

#include <bquad/sampling/draw.hpp>
#include <vector>

namespace bquad {

/// The result of `eigenvector_test`.
struct EigenvectorTest {
  /// For the worst direction, corrected for the number of directions. Small values reject.
  double p_value = 1;
  /// The extremes, over the eigenvectors, of the draws' variance as a multiple of the true one.
  double least_variance_ratio = 1;
  double greatest_variance_ratio = 1;
};

namespace detail {

double rejection_rate(const AnyKernel& kernel, const Points& x, const Numbers& noise_variance,
                      const std::vector<Draw>& draws);

EigenvectorTest test_eigenvectors(const AnyKernel& kernel, const Points& x,
                                  const Numbers& noise_variance, const std::vector<Draw>& draws);

}  // namespace detail

/// Whitens each draw by the exact covariance, which should leave independent standard normals, and
/// returns the share that the Cramer-von Mises test rejects at level 0.1. A good sampler gives 0.1,
/// give or take 0.3/sqrt(draws). The test is weak; `eigenvector_test` is stronger.
///
/// Throws `std::invalid_argument` if there are no draws, they do not match x, or the covariance is
/// singular, and `OverBudget` if three n x n matrices pass 2 GiB.
template <Kernel K>
double whitened_rejection_rate(const K& kernel, const detail::Points& x,
                               const Numbers& noise_variance, const std::vector<Draw>& draws) {
  return detail::rejection_rate({kernel, x.cols()}, x, noise_variance, draws);
}

/// Tests the draws' variance along each eigenvector of the exact covariance, where their sum of
/// squares should be chi-square. Throws as `whitened_rejection_rate` does.
template <Kernel K>
EigenvectorTest eigenvector_test(const K& kernel, const detail::Points& x,
                                 const Numbers& noise_variance, const std::vector<Draw>& draws) {
  return detail::test_eigenvectors({kernel, x.cols()}, x, noise_variance, draws);
}

}  // namespace bquad

#ifndef BQUAD_COMPILED
#include <bquad/sampling/checks.ipp>
#endif
