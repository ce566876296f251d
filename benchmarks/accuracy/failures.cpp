// Small probabilities of failure, from few chosen runs.

#include "problems/failures.hpp"

#include "suites.hpp"

namespace problems {
namespace {

void rare_failures(Seeds seeds) {
  std::printf("%-16s %6s %13s %10s %11s %7s\n", "relative", "runs", "median error", "95% holds",
              "half-width", "warned");
  for (const FailureProblem& problem :
       {four_branches(), oscillator(), many_inputs(), very_rare()}) {
    std::vector<double> errors;
    std::vector<double> half_widths;
    int held = 0;
    int warned = 0;
    for (std::uint64_t seed = seeds.first; seed < seeds.first + seeds.count; ++seed) {
      const bq::ActiveQuantity p = bq::probability_below(
          problem.margin, 0, problem.measure, {.max_evaluations = problem.budget, .seed = seed});
      const auto [lower, upper] = p.interval(0.95);
      errors.push_back(std::abs(p.value / problem.probability - 1));
      half_widths.push_back((upper - lower) / (2 * problem.probability));
      held += lower <= problem.probability && problem.probability <= upper ? 1 : 0;
      warned += p.warnings.empty() ? 0 : 1;
    }
    std::printf("%-16s %6d %13.1e %6d/%-3zu %11.1e %7d\n", problem.name.c_str(),
                static_cast<int>(problem.budget), median(errors), held, errors.size(),
                median(half_widths), warned);
    std::fflush(stdout);
  }
}

}  // namespace

std::vector<Suite> failure_suites() { return {{"rare-failures", rare_failures}}; }

}  // namespace problems
