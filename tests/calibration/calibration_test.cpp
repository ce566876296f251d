#include <boost/math/distributions/binomial.hpp>

#include "calibration/trials.hpp"

namespace {

/// That so few of these intervals would hold, if each did with the probability 0.95.
double chance_of_so_few(const problems::Tally& tally) {
  return cdf(boost::math::binomial(static_cast<double>(tally.errors.size()), 0.95), tally.held);
}

}  // namespace

TEST_CASE("95% intervals hold 95 times in 100, and are no wider than they need be",
          "[calibration]") {
  problems::Tally pooled;
  for (const Trials* trials : Trials::all()) {
    const problems::Tally tally = trials->run();
    CAPTURE(trials->name, tally.held, tally.errors.size());
    CHECK(chance_of_so_few(tally) > 0.005);
    pooled.add(tally);
  }
  CAPTURE(pooled.held, pooled.errors.size());
  REQUIRE(pooled.errors.size() >= 150);
  CHECK(chance_of_so_few(pooled) > 0.05);

  // The test has power: intervals a third as wide would fail it.
  pooled.held = static_cast<int>(std::count_if(pooled.sd_ratios.begin(), pooled.sd_ratios.end(),
                                               [](double ratio) { return 1.96 * ratio / 3 > 1; }));
  CHECK(chance_of_so_few(pooled) < 0.001);
}
