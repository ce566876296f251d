#pragma once

#include <bquad/core/columns.hpp>
#include <bquad/core/host_flags.hpp>  // before Boost

#include <algorithm>
#include <boost/math/special_functions/ellint_1.hpp>
#include <boost/math/special_functions/jacobi_elliptic.hpp>
#include <bquad/core/errors.hpp>
#include <bquad/numerics/rules/root_quadrature.hpp>
#include <cmath>
#include <numbers>

namespace bquad::detail {

BQUAD_INLINE RootQuadrature root_quadrature(double smallest, double largest, Index points) {
  require(largest < 1e14 * smallest, {Remedy::more_noise},
          "the covariance's condition number may be ", largest / smallest,
          ", too large for double precision");
  // The modulus is rounded upwards and the range widened to match it, so that the two agree
  // exactly.
  const double modulus =
      std::nextafter(std::sqrt(1 - smallest / std::max(largest, 1.01 * smallest)), 1.0);
  largest = smallest / ((1 - modulus) * (1 + modulus));
  const double period = boost::math::ellint_1(modulus);
  RootQuadrature rule{Vector(points), Vector(points), largest};
  for (Index q = 0; q < points; ++q) {
    if (2 * q < points) {
      double cn = 0;
      double dn = 0;
      const double sn = boost::math::jacobi_elliptic(
          modulus, (static_cast<double>(q) + 0.5) * period / static_cast<double>(points), &cn, &dn);
      rule.shifts[q] = smallest * square(sn / cn);
    } else {  // by symmetry, since cn loses its digits here
      rule.shifts[q] = smallest * largest / rule.shifts[points - 1 - q];
    }
    rule.weights[q] = 2 * period / (std::numbers::pi * static_cast<double>(points)) *
                      std::sqrt((rule.shifts[q] + smallest) * (rule.shifts[q] + largest) / largest);
  }
  const Index probes = 40 * points;
  for (Index probe = 0; probe <= probes; ++probe) {
    const double eigenvalue =
        smallest *
        std::pow(largest / smallest, static_cast<double>(probe) / static_cast<double>(probes));
    const double ratio = std::sqrt(eigenvalue) * sum_of(points, [&](Index q) {
                           return rule.weights[q] / (rule.shifts[q] + eigenvalue);
                         });
    rule.error = std::max(rule.error, 1.05 * std::abs(ratio - 1));
  }
  return rule;
}

BQUAD_INLINE Index root_quadrature_size(double condition_number, double relative_error) {
  return std::max(Index{1}, static_cast<Index>(std::ceil(std::log(16 * condition_number) *
                                                         std::log(4 / relative_error) /
                                                         (2 * square(std::numbers::pi)))));
}

BQUAD_INLINE RootQuadrature accurate_root_quadrature(double smallest, double largest,
                                                     double relative_error) {
  relative_error = std::clamp(relative_error, 1e-14, 0.1);
  RootQuadrature rule =
      root_quadrature(smallest, largest, root_quadrature_size(largest / smallest, relative_error));
  for (int extra = 0; extra < 8 && rule.error > relative_error; ++extra) {
    rule = root_quadrature(smallest, largest, rule.shifts.size() + 1);
  }
  return rule;
}

}  // namespace bquad::detail
