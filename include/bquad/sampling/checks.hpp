#pragma once

// Tests of whether draws follow N(0, K + noise). Both factor the covariance exactly.

#include <boost/math/special_functions/gamma.hpp>
#include <bquad/kernels/tiled.hpp>
#include <bquad/numerics/cholesky.hpp>
#include <bquad/sampling/draw.hpp>

namespace bquad {

struct EigenvectorTest {
  /// For the worst direction, corrected for the number of directions. Small values reject.
  double p_value = 1;
  /// The extremes, over the eigenvectors, of the draws' variance as a multiple of the true one.
  double least_variance_ratio = 1;
  double greatest_variance_ratio = 1;
};

namespace detail {

/// The covariance's lower triangle, and the draws as columns.
inline std::pair<Matrix, Matrix> covariance_and_values(const AnyKernel& kernel, const Points& x,
                                                       const Numbers& noise_variance,
                                                       const std::vector<Draw>& draws) {
  require_points("x", x, kernel.dimension());
  require(!draws.empty(), "draws is empty, but must hold at least one");
  require_memory("testing draws", 3 * square(static_cast<double>(x.rows())),
                 "test at fewer points");
  std::pair result{lower_gram(kernel, x), Matrix(x.rows(), std::ssize(draws))};
  result.first.diagonal() +=
      broadcast("noise_variance",
                require_each("noise_variance", noise_variance, require_non_negative), x.rows());
  for (Index i = 0; i < std::ssize(draws); ++i) {
    require_size("a draw", draws[i].y, x.rows());
    require_all_finite("a draw", draws[i].y);
    result.second.col(i) = draws[i].y;
  }
  return result;
}

inline void require_testable(bool positive_definite) {
  require(positive_definite,
          "the covariance is singular to double precision, so draws cannot be tested; raise "
          "noise_variance");
}

inline double cramer_von_mises(Vector values) {
  std::sort(values.data(), values.data() + values.size());
  const auto n = static_cast<double>(values.size());
  double statistic = 1 / (12 * n);
  for (Index i = 0; i < values.size(); ++i) {
    statistic += square(normal_cdf(values[i]) - (static_cast<double>(i) + 0.5) / n);
  }
  return statistic;
}

inline double rejection_rate(const AnyKernel& kernel, const Points& x,
                             const Numbers& noise_variance, const std::vector<Draw>& draws) {
  constexpr double critical_value = 0.3473;
  auto [covariance, values] = covariance_and_values(kernel, x, noise_variance, draws);
  const CholeskyFactor factor(std::move(covariance));
  require_testable(factor.succeeded());
  values = factor.whiten(std::move(values));
  double rejected = 0;
  for (Index i = 0; i < values.cols(); ++i) {
    rejected += cramer_von_mises(values.col(i)) > critical_value ? 1 : 0;
  }
  return rejected / static_cast<double>(values.cols());
}

inline EigenvectorTest test_eigenvectors(const AnyKernel& kernel, const Points& x,
                                         const Numbers& noise_variance,
                                         const std::vector<Draw>& draws) {
  auto [covariance, values] = covariance_and_values(kernel, x, noise_variance, draws);
  const Eigensystem eigen = symmetric_eigensystem(std::move(covariance));
  require_testable(eigen.values[0] > 0);
  const auto count = static_cast<double>(draws.size());
  const Vector ratios =
      transpose_times(eigen.vectors, values).rowwise().squaredNorm().cwiseQuotient(eigen.values) /
      count;
  const double tail =
      std::min(boost::math::gamma_p(count / 2, count * ratios.minCoeff() / 2, BoostPolicy()),
               boost::math::gamma_q(count / 2, count * ratios.maxCoeff() / 2, BoostPolicy()));
  return {-std::expm1(static_cast<double>(x.rows()) * std::log1p(-std::min(2 * tail, 1.0))),
          ratios.minCoeff(), ratios.maxCoeff()};
}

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
