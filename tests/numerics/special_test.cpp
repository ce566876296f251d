#include <boost/math/distributions/normal.hpp>
#include <boost/math/distributions/students_t.hpp>
#include <boost/math/special_functions/bessel.hpp>
#include <bquad/numerics/functions/special.hpp>

#include "support/testing.hpp"

TEST_CASE("the normal quantile matches Boost's, to the ends of double's range", "[numerics]") {
  double worst = 0;
  for (int step = 1; step < 2000; ++step) {
    const double tail = std::exp(-1.7e-4 * step * step) / 2;
    for (const double probability : {tail, 1 - std::max(tail, detail::epsilon)}) {
      worst = std::max(worst, gap(detail::normal_quantile(probability) /
                                      quantile(boost::math::normal(), probability),
                                  1));
    }
  }
  CHECK(worst < 8 * detail::epsilon);
  CHECK(detail::normal_quantile(0.5) == 0);
  CHECK(detail::normal_quantile(0) == -detail::infinity);
  CHECK(detail::normal_quantile(1) == detail::infinity);
  CHECK_THROWS_AS(detail::normal_quantile(1.1), std::domain_error);
}

TEST_CASE("Student's quantile matches Boost's", "[numerics]") {
  for (const double freedom :
       {0.2, 1.0, 1.7, 2.0, 5.0, 31.0, 199.0, 640.5, 2000.0, 2001.0, 1e5, 1e12}) {
    for (const double probability :
         {1e-16, 1e-9, 1e-3, 0.025, 0.04, 0.05, 0.16, 0.499, 0.75, 0.975}) {
      CAPTURE(freedom, probability);
      CHECK(gap(detail::student_quantile(probability, freedom) /
                    quantile(boost::math::students_t(freedom), probability),
                1) < 1e-11);
    }
  }
  CHECK(detail::student_quantile(0.5, 3) == 0);
  CHECK(detail::student_quantile(0.1, detail::infinity) == detail::normal_quantile(0.1));
  CHECK_THROWS_AS(detail::student_quantile(0.1, 0), std::domain_error);
}

TEST_CASE("the logarithms of Gamma and of Bessel's K match Boost's", "[numerics]") {
  const auto error = [](double found, double exact) {
    return gap(found, exact) / std::max(std::abs(exact), 1.0);
  };
  for (const double x : {1e-6, 0.5, 1.0, 1.001, 7.3, 99.9, 100.0, 180.0, 1e9}) {
    CHECK(error(detail::log_gamma(x), boost::math::lgamma(x)) < 4 * detail::epsilon);
  }
  for (const double order : {-20.0, -1.5, -0.01, 0.0, 1e-6, 0.5, 1.0, 3.7, 25.0}) {
    for (const double z : {1e-9, 1e-3, 0.3, 1.0, 4.0, 30.0, 500.0}) {
      CAPTURE(order, z);
      CHECK(error(detail::log_scaled_bessel_k(order, z),
                  std::log(2 * boost::math::cyl_bessel_k(order, z)) + order * std::log(z / 2)) <
            1e-13);
    }
  }
  CHECK(error(detail::log_scaled_bessel_k(900, 1e-9), detail::log_scaled_bessel_k(900, 0)) < 1e-15);
  CHECK(detail::log_scaled_bessel_k(-1, 0) == detail::infinity);
}
