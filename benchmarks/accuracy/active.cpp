// The accuracy and calibration of chosen points and of log_evidence.

#include <bquad/bquad.hpp>

#include "problems/evidence.hpp"
#include "problems/genz.hpp"
#include "suites.hpp"

namespace problems {
namespace {

void chosen_points(Seeds seeds) {
  Tally::print_header("64 chosen points", "Sobol points");
  Tally smooth;
  for (std::size_t family = 0; family < genz_families.size(); ++family) {
    for (const Index dimension : {2, 4}) {
      const Tally cell = repeat(
          std::string(genz_families[family]) + ", d = " + std::to_string(dimension), seeds.times(2),
          [&](Tally& tally, std::uint64_t seed) {
            const Problem problem = genz(family, dimension, seed);
            const Matrix x = bq::sobol_design(problem.measure, 64, seed);
            tally.add(
                bq::integrate(problem.f, problem.measure, {.max_evaluations = 64, .seed = seed}),
                bq::integrate(x, values(problem.f, x), problem.measure).mean, problem.truth);
          });
      smooth.add(family < 4 ? cell : Tally());
    }
  }
  smooth.print("the four smooth families");
}

void stopping(Seeds seeds) {
  Tally::print_header("stopping at a tolerance");
  repeat("exp(x1 + x2 + x3), 60 points", seeds, [](Tally& tally, std::uint64_t seed) {
    const auto result = bq::integrate([](const Vector& x) { return std::exp(x.sum()); },
                                      unit_cube(3), {.max_evaluations = 60, .seed = seed});
    tally.add(result, result.y.mean(), std::pow(std::expm1(1), 3));
  });
  repeat("mixed Genz, to 1%", seeds.times(10), [](Tally& tally, std::uint64_t seed) {
    const Problem problem = genz(seed % 6, 2 + static_cast<Index>(seed / 6 % 3), seed);
    const auto result =
        bq::integrate(problem.f, problem.measure,
                      {.max_evaluations = 200, .relative_tolerance = 0.01, .seed = seed});
    tally.add(result, result.y.mean(), problem.truth);
  });
}

void evidence(Seeds seeds) {
  Tally::print_header("log evidence", "prior average");
  const auto run = [&](const std::string& name, Index dimension, Index budget,
                       const std::function<EvidenceProblem(std::uint64_t)>& make) {
    repeat(name, seeds.times(10), [&](Tally& tally, std::uint64_t seed) {
      const EvidenceProblem problem = make(seed);
      const bq::Gaussian prior{Vector::Zero(dimension), 1};
      const bq::Estimate estimate = bq::log_evidence(problem.log_likelihood, prior,
                                                     {.max_evaluations = budget, .seed = seed});
      const Vector plain = values(problem.log_likelihood, points(prior, budget, seed));
      tally.add_absolute(
          estimate, plain.maxCoeff() + std::log((plain.array() - plain.maxCoeff()).exp().mean()),
          problem.log_evidence);
    });
  };
  run("logistic, 40 observations", 3, 100,
      [](std::uint64_t seed) { return logistic_regression(40, seed); });
  run("logistic, 2000 observations", 3, 150,
      [](std::uint64_t seed) { return logistic_regression(2000, seed); });
  run("skewed counts", 2, 100, skewed_counts);
  run("heavy tails", 2, 100, heavy_tails);
  run("two modes, sd 0.4", 2, 150, [](std::uint64_t) { return two_modes(0.4); });
  run("two modes, sd 0.05", 2, 150, [](std::uint64_t) { return two_modes(0.05); });
}

}  // namespace

std::vector<Suite> active_suites() {
  return {{"chosen", chosen_points}, {"stopping", stopping}, {"evidence", evidence}};
}

}  // namespace problems
