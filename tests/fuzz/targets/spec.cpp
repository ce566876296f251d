#include "fuzz/target.hpp"
#include "inputs/specs.hpp"

namespace fuzz::spec {
namespace {

programs::MeasureSpec parsed(const std::string& text) {
  return programs::parse_measure(programs::parse_assignment(text).value);
}

bool check(const std::string& input) {
  const auto spec = unless_refused([&] { return parsed(input); });
  if (!spec) {
    return false;
  }
  expect(spec->mass > 0 && std::isfinite(spec->mass), "the mass is positive");
  const auto named = parsed("name = " + programs::parse_assignment(input).value + " ");
  expect(named.levels == spec->levels && named.mass == spec->mass &&
             named.coding.categories() == spec->coding.categories(),
         "a name and blanks change nothing");
  double last = 0;
  for (const double x : {-1e6, -1.0, 0.0, 0.5, 1.0, 3.0, 2e4, 1e6}) {
    constexpr double rounding = 1e-9;
    const double below = spec->marginal.cdf(x);
    expect(below >= last - rounding && below <= 1 + rounding, "the cdf rises from 0 to 1");
    expect(named.marginal.cdf(x) == below, "the same text gives the same law");
    last = below;
  }
  if (!spec->levels.empty()) {
    expect(std::count(spec->levels.begin(), spec->levels.end(), spec->marginal.quantile(0.5)) > 0,
           "the median is one of the levels");
  }
  return true;
}

const Target target("spec", check,
                    {"x=truncated_normal(0,1,-2,inf)", "lebesgue(-1, 2.5e0)", "gamma(2,3)",
                     "T (K)=lognormal(mean=400,sd=200)", "beta(mean=0.5,sd=0.1,lower=0,upper=2)",
                     "discrete(1:0.2,2:0.5,4:0.3)", "categorical(mild steel:0.7,\"a,b\":0.3)",
                     "day=uniform(2024-03-01,2024-03-21T12:00+01:00)", "triangular(0,1,3)",
                     "weibull(mean=3,sd=1)", "student_t(3,0,1)", "normal(12:00:30,0.1)"},
                    {",", ":", "=", "(", ")", "\"", " ", "-", ".", "e9", "e-9", "e300", "inf",
                     "nan", "mean=", "sd="});

}  // namespace
}  // namespace fuzz::spec
