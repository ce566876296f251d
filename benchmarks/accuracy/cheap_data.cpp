// What gradients and cheaper levels gain over the same fine values alone.

#include "problems/cheap_data.hpp"

#include "suites.hpp"

namespace problems {
namespace {

constexpr Index fine_runs = 16;
constexpr Index cheap_runs = 200;
constexpr double unknown = std::numeric_limits<double>::quiet_NaN();
/// Added to a seed, for points that are none of the fine ones.
constexpr std::uint64_t other_points = 1'000'000;

std::vector<std::pair<std::string, Problem>> simulators() {
  return {{"sine and product", sine_and_product()},
          {"OTL circuit", otl_circuit()},
          {"borehole", borehole()}};
}

/// The fine runs of one seed, and what else may come with them.
struct FineRuns {
  FineRuns(const Problem& given, std::uint64_t trial)
      : problem(given),
        seed(trial),
        x(points(given.measure, fine_runs, trial)),
        y(values(given.f, x)),
        slopes(gradients(given.f, x, input_widths(given.measure))),
        cheap(given, trial) {}

  [[nodiscard]] bq::Estimate with(const Matrix& known) const {
    return bq::integrate(x, y, problem.measure, {.gradients = known});
  }

  [[nodiscard]] bq::Estimate with(const Function& model,
                                  std::uint64_t offset = other_points) const {
    const Matrix more = points(problem.measure, cheap_runs, seed + offset);
    return bq::fit_levels({{more, values(model, more)}, {x, y}}, problem.measure).integral();
  }

  [[nodiscard]] Matrix noisy_slopes(double share) const {
    return slopes.array() * (1 + share * bq::Random(seed, 96).normals(x.rows(), x.cols()).array());
  }

  const Problem& problem;
  std::uint64_t seed;
  Matrix x;
  Vector y;
  Matrix slopes;
  CheapModels cheap;
};

using Helps = std::vector<std::pair<std::string, std::function<bq::Estimate(const FineRuns&)>>>;

/// Only the warnings about what was added are counted, since 16 rows always warn `few_points`.
void compare(const Helps& helps, Seeds seeds) {
  for (const auto& [name, problem] : simulators()) {
    Tally::print_header(name, "values alone");
    std::vector<Tally> tallies(helps.size());
    for (std::uint64_t seed = seeds.first; seed < seeds.first + seeds.count; ++seed) {
      const FineRuns runs(problem, seed);
      const double alone = runs.with(Matrix()).mean;
      for (std::size_t i = 0; i < helps.size(); ++i) {
        bq::Estimate estimate = helps[i].second(runs);
        std::erase_if(estimate.warnings, [](const bq::Warning& each) {
          return !each.code.starts_with("gradients") && !each.code.starts_with("levels");
        });
        tallies[i].add(estimate, alone, problem.truth);
      }
    }
    Tally all;
    for (std::size_t i = 0; i < helps.size(); ++i) {
      tallies[i].print(helps[i].first);
      all.add(tallies[i]);
    }
    all.print("all");
  }
}

void main_kinds(Seeds seeds) {
  compare({{"gradients", [](const FineRuns& runs) { return runs.with(runs.slopes); }},
           {"cheap: scaled, plus a trend",
            [](const FineRuns& runs) { return runs.with(runs.cheap.trended()); }},
           {"cheap: unrelated",
            [](const FineRuns& runs) { return runs.with(runs.cheap.unrelated()); }}},
          seeds.times(2));
}

void imperfect_kinds(Seeds seeds) {
  const auto changed = [](const std::function<void(Matrix&)>& change) {
    return [=](const FineRuns& runs) {
      Matrix slopes = runs.slopes;
      change(slopes);
      return runs.with(slopes);
    };
  };

  compare({{"gradients with 1% noise",
            [](const FineRuns& runs) { return runs.with(runs.noisy_slopes(0.01)); }},
           {"gradients with 20% noise",
            [](const FineRuns& runs) { return runs.with(runs.noisy_slopes(0.2)); }},
           {"on half of the rows",
            changed([](Matrix& g) { g.topRows(g.rows() / 2).setConstant(unknown); })},
           {"along half of the inputs",
            changed([](Matrix& g) { g.rightCols(g.cols() / 2).setConstant(unknown); })},
           {"one has the wrong sign", changed([](Matrix& g) { g.col(3) *= -1; })},
           {"one is 1,000 times too small", changed([](Matrix& g) { g.col(0) /= 1000; })},
           {"two are swapped", changed([](Matrix& g) { g.col(0).swap(g.col(2)); })},
           {"cheap: at the fine points too",
            [](const FineRuns& runs) { return runs.with(runs.cheap.trended(), 0); }},
           {"cheap: distorted by a wave",
            [](const FineRuns& runs) { return runs.with(runs.cheap.distorted()); }}},
          seeds.times(2));
}

}  // namespace

std::vector<Suite> cheap_data_suites() {
  return {{"cheap-data", main_kinds}, {"imperfect-data", imperfect_kinds}};
}

}  // namespace problems
