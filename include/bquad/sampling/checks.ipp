#pragma once

#include <algorithm>
#include <boost/math/special_functions/gamma.hpp>
#include <bquad/kernels/matrices/tiled.hpp>
#include <bquad/numerics/algebra/cholesky.hpp>
#include <bquad/numerics/algebra/dense.hpp>
#include <bquad/numerics/algebra/eigensystem.hpp>
#include <bquad/numerics/functions/boost_policy.hpp>
#include <bquad/numerics/functions/special.hpp>
#include <bquad/sampling/checks.hpp>
#include <utility>

namespace bquad::detail {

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

BQUAD_INLINE double rejection_rate(const AnyKernel& kernel, const Points& x,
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

BQUAD_INLINE EigenvectorTest test_eigenvectors(const AnyKernel& kernel, const Points& x,
                                               const Numbers& noise_variance,
                                               const std::vector<Draw>& draws) {
  auto [covariance, values] = covariance_and_values(kernel, x, noise_variance, draws);
  const Eigensystem eigen = symmetric_eigensystem(std::move(covariance));
  require_testable(eigen.values[0] > 0);
  const auto count = static_cast<double>(draws.size());
  const Matrix modes = transpose_times(eigen.vectors, values);
  const Vector powers = row_products(modes, modes);
  const Vector ratios =
      tabulate(powers.size(), [&](Index i) { return powers[i] / eigen.values[i] / count; });
  const double tail =
      std::min(boost::math::gamma_p(count / 2, count * ratios.minCoeff() / 2, BoostPolicy()),
               boost::math::gamma_q(count / 2, count * ratios.maxCoeff() / 2, BoostPolicy()));
  return {-std::expm1(static_cast<double>(x.rows()) * std::log1p(-std::min(2 * tail, 1.0))),
          ratios.minCoeff(), ratios.maxCoeff()};
}

}  // namespace bquad::detail
