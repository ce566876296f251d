#pragma once

#include <boost/math/distributions/students_t.hpp>
#include <boost/math/special_functions/erf.hpp>
#include <boost/math/special_functions/gamma.hpp>
#include <bquad/core/finite.hpp>
#include <bquad/numerics/special.hpp>

namespace bquad::detail {

BQUAD_INLINE double normal_quantile(double probability) {
  return -std::numbers::sqrt2 * boost::math::erfc_inv(2 * probability, BoostPolicy());
}

BQUAD_INLINE double student_quantile(double probability, double degrees_of_freedom) {
  return !is_finite(degrees_of_freedom)
             ? normal_quantile(probability)
             : quantile(
                   boost::math::students_t_distribution<double, BoostPolicy>(degrees_of_freedom),
                   probability);
}

BQUAD_INLINE double log_gamma(double x) { return boost::math::lgamma(x, BoostPolicy()); }

}  // namespace bquad::detail
