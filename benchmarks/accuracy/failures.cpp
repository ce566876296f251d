// Small probabilities of failure, from few chosen runs.

#include "problems/failures.hpp"

#include "problems/reliability.hpp"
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

/// How often a search is wrong, and whether it says so.
class SearchScore {
 public:
  void add(const bq::ActiveQuantity& p, double truth, double slack) {
    const auto [lower, upper] = p.interval(0.95);
    errors_.push_back(std::abs(std::log(p.value / truth)));
    runs_.push_back(static_cast<double>(p.x.rows()));
    held_ += lower - slack <= truth && truth <= upper + slack ? 1 : 0;
    warned_ += p.warnings.empty() ? 0 : 1;
    silent_ += p.warnings.empty() && errors_.back() > std::log(1.5) ? 1 : 0;
  }

  static void print_heading() {
    std::printf("%-12s %12s %8s %5s %10s %7s %19s\n", "ln p", "median error", "worst", "runs",
                "95% holds", "warned", "far off, unwarned");
  }

  void print(const std::string& name) const {
    std::printf("%-12s %12.1e %8.1e %5.0f %6d/%-3zu %7d %19d\n", name.c_str(), median(errors_),
                std::ranges::max(errors_), median(runs_), held_, errors_.size(), warned_, silent_);
    std::fflush(stdout);
  }

 private:
  std::vector<double> errors_;
  std::vector<double> runs_;
  int held_ = 0;
  int warned_ = 0;
  int silent_ = 0;
};

enum class LimitInputs : std::uint8_t { published, permuted, rotated };

void reliability(const std::vector<PublishedLimit>& limits, Seeds seeds, LimitInputs inputs,
                 double tolerance) {
  SearchScore::print_heading();
  SearchScore all;
  for (const PublishedLimit& limit : limits) {
    const Index dimension = std::ssize(limit.inputs);
    SearchScore score;
    for (std::uint64_t seed = seeds.first; seed < seeds.first + seeds.count; ++seed) {
      const bq::ActiveOptions options{
          .max_evaluations = dimension <= 10 ? 100 : std::max<Index>(200, 2 * dimension + 50),
          .relative_tolerance = tolerance,
          .seed = seed};
      const bq::ActiveQuantity p =
          inputs == LimitInputs::published
              ? bq::probability_below(limit.margin, 0, bq::Independent(limit.inputs), options)
              : bq::probability_below(turned_margin(limit, seed, inputs == LimitInputs::rotated), 0,
                                      bq::Gaussian{Vector::Zero(dimension), 1}, options);
      score.add(p, limit.probability, 2 * limit.error);
      all.add(p, limit.probability, 2 * limit.error);
    }
    score.print(limit.name);
  }
  all.print("all");
}

void joint_failures(Seeds seeds) {
  SearchScore::print_heading();
  const JointProblem problem = low_pass_filter();
  SearchScore score;
  for (std::uint64_t seed = seeds.first; seed < seeds.first + seeds.count; ++seed) {
    score.add(bq::probability_outside(problem.outputs, problem.lower, problem.upper,
                                      problem.measure, {.max_evaluations = 60, .seed = seed}),
              problem.probability, 0);
  }
  score.print("filter");
}

}  // namespace

std::vector<Suite> failure_suites() {
  std::vector<Suite> suites{{"rare-failures", rare_failures}, {"joint-failures", joint_failures}};
  const auto add = [&](const std::string& name, const std::vector<PublishedLimit>& limits,
                       LimitInputs inputs) {
    suites.emplace_back(name, [=](Seeds seeds) { reliability(limits, seeds, inputs, 0); });
    suites.emplace_back(name + "-tolerance",
                        [=](Seeds seeds) { reliability(limits, seeds, inputs, 0.1); });
  };
  std::vector<PublishedLimit> limits;
  std::vector<PublishedLimit> largest;
  for (const PublishedLimit& limit : published_limits()) {
    (limit.inputs.size() < 100 ? limits : largest).push_back(limit);
  }
  add("reliability", limits, LimitInputs::published);
  add("reliability-100-inputs", largest, LimitInputs::published);
  add("reliability-permuted", limits, LimitInputs::permuted);
  add("reliability-rotated", limits, LimitInputs::rotated);
  add("hidden-failures", {hidden_plane(2), hidden_plane(3), hidden_plane(5)}, LimitInputs::rotated);
  return suites;
}

}  // namespace problems
