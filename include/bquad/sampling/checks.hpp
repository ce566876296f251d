#pragma once

// Tests of whether draws follow N(0, K + noise). Both factor the covariance exactly.

#include <bquad/sampling/draw.hpp>
#include <vector>

namespace bquad {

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

/// The share of draws that the Cramer-von Mises test rejects at level 0.1, after exact whitening.
/// A good sampler gives 0.1, give or take 0.3/sqrt(draws). The test is weak.
template <Kernel K>
double whitened_rejection_rate(const K& kernel, const detail::Points& x,
                               const Numbers& noise_variance, const std::vector<Draw>& draws) {
  return detail::rejection_rate({kernel, x.cols()}, x, noise_variance, draws);
}

/// Along each eigenvector of the covariance, the draws' sum of squares is chi-square.
template <Kernel K>
EigenvectorTest eigenvector_test(const K& kernel, const detail::Points& x,
                                 const Numbers& noise_variance, const std::vector<Draw>& draws) {
  return detail::test_eigenvectors({kernel, x.cols()}, x, noise_variance, draws);
}

}  // namespace bquad

#ifndef BQUAD_COMPILED
#include <bquad/sampling/checks.ipp>
#endif
