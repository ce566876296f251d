#include <bquad/numerics/empirical.hpp>

#include "support/testing.hpp"

TEST_CASE("weighted values give their own quantiles and sd", "[numerics]") {
  const detail::EmpiricalLaw law(vec({5, 1, 9, 3}), vec({2, 1, 0, 1}));
  CHECK((law.quantile(0.25) == 1 && law.quantile(0.26) == 3 && law.quantile(0.999) == 5));
  CHECK((law.cdf(0.9) == 0 && law.cdf(3) == 0.5 && law.cdf(5) == 1));
  CHECK(gap(law.sd(), std::sqrt(2.75)) < 1e-15);
  CHECK(gap(law.sd_between(3, 4), 0.5) < 1e-15);
  CHECK(gap(law.smooth_quantile(0.25), 2) < 1e-15);
  for (const double probability : {0.2, 0.4, 0.7}) {
    CHECK(gap(law.smooth_cdf(law.smooth_quantile(probability)), probability) < 1e-15);
  }
}
