#include <bquad/active/probability/probes.hpp>
#include <bquad/core/rows.hpp>

#include "problems/failures.hpp"
#include "problems/reliability.hpp"
#include "support/testing.hpp"

namespace {

void check_probability(const bq::Quantity& probability, double truth, double tolerance = 0.05) {
  const auto [lower, upper] = probability.interval(0.999);
  CAPTURE(probability.value, lower, upper, truth);
  CHECK(gap(probability.value / truth, 1) < tolerance);
  CHECK((lower <= truth && truth <= upper && upper - lower < 8 * tolerance * truth));
  CHECK(probability.warnings.empty());
}

double beyond_three(const Vector& x) { return 3 - (x[0] + x[1]) / std::numbers::sqrt2; }

}  // namespace

TEST_CASE("rare failures, in several regions and many inputs", "[active]") {
  for (const problems::FailureProblem& problem : {problems::four_branches(), problems::oscillator(),
                                                  problems::many_inputs(), problems::very_rare()}) {
    CAPTURE(problem.name);
    const bq::ActiveQuantity p = bq::probability_below(
        problem.margin, 0, problem.measure, {.max_evaluations = problem.budget, .seed = 100});
    check_probability(p, problem.probability);
    CHECK(gap(p.y, values(problem.margin, p.x)) == 0);
    CHECK(p.y.size() == problem.budget);
  }
}

TEST_CASE("a probability above a threshold, under other measures", "[active]") {
  // A product of correlated lognormals is lognormal.
  const bq::Copula factors{{marginal::lognormal(0, 1), marginal::lognormal(0, 1)},
                           Matrix{{1, 0.5}, {0.5, 1}}};
  const double sd = std::sqrt(2 + 2 * factors.score_correlation()(0, 1));
  const auto product = [](const Vector& x) { return x.prod(); };
  check_probability(
      bq::probability_above(product, std::exp(4 * sd), factors, {.max_evaluations = 24}),
      detail::normal_cdf(-4));

  const auto sum = [](const Vector& x) { return x.sum(); };
  check_probability(bq::probability_above(sum, 1.9, unit_cube(2), {.max_evaluations = 40}), 0.005);
  check_probability(
      bq::probability_above(
          sum, 4, bq::Independent{marginal::discrete({0, 1}, {3, 1}), marginal::normal(0, 1)},
          {.max_evaluations = 24}),
      0.75 * detail::normal_cdf(-4) + 0.25 * detail::normal_cdf(-3));
  const Matrix cloud = bq::Random(3).normals(2000, 2);
  check_probability(bq::probability_above(sum, 2, bq::Samples(cloud), {.max_evaluations = 24}),
                    (cloud.rowwise().sum().array() > 2).cast<double>().mean());
}

TEST_CASE("a probability in batches, from planners that keep only a table", "[active]") {
  const bq::Gaussian normal{{0, 0}, 1};
  Matrix x(0, 2);
  while (x.rows() < 24) {
    bq::ProbabilityPlanner planner(bq::ThresholdSide::below, 0, normal);
    planner.tell(x, values(beyond_three, x));
    const Matrix first = planner.ask(3);
    const Matrix second = planner.ask(3);
    CHECK(detail::nearest_distances(second, detail::stack_rows(x, first)).minCoeff() > 0);
    x = detail::stack_rows(x, detail::stack_rows(first, second));
  }
  bq::ProbabilityPlanner planner(bq::ThresholdSide::below, 0, normal);
  CHECK_ERROR("needs at least 4", planner.estimate());
  planner.tell(x, values(beyond_three, x));
  check_probability(planner.estimate(), detail::normal_cdf(-3));
  planner.tell_failed(row({9, 9}));
  CHECK(warns(planner.estimate().warnings, "failed_runs"));
}

TEST_CASE("a probability's tolerance, doubts and bad input", "[active]") {
  const bq::Gaussian normal{{0, 0}, 1};
  const bq::ActiveQuantity early =
      bq::probability_below(beyond_three, 0, normal, {.relative_tolerance = 0.05});
  CHECK((early.stopped == bq::Stop::relative_tolerance && early.y.size() < 30));
  const auto never = bq::probability_below([](const Vector& x) { return 2 + std::sin(x[0]); }, 0,
                                           normal, {.max_evaluations = 20});
  CHECK((never.value < 1e-3 && warns(never.warnings, "beyond_rows")));
  const auto flat =
      bq::probability_below([](const Vector&) { return 1.0; }, 0, normal, {.max_evaluations = 20});
  CHECK(
      (flat.value == 0 && flat.interval().upper > 0.1 && warns(flat.warnings, "constant_values")));
  CHECK_ERROR("threshold is nan", bq::probability_below(beyond_three, std::nan(""), normal));
  CHECK_ERROR("mass", bq::probability_below(beyond_three, 0, bq::Lebesgue{{0, 0}, {2, 2}}));
  CHECK_ERROR("failed at (",
              bq::probability_below([](const Vector&) { return std::nan(""); }, 0, normal));
}

TEST_CASE("a tolerance waits for a way of failing behind a kink", "[active]") {
  // Near the centre only the second input matters, and it would give 3e-7.
  const auto margin = [](const Vector& x) { return std::min(0.5 - 0.1 * x[1], 4 * (4 + x[0])); };
  const bq::Gaussian normal{{0, 0}, 1};
  const bq::ActiveQuantity p =
      bq::probability_below(margin, 0, normal, {.relative_tolerance = 0.3});
  CHECK(gap(p.value / (detail::normal_cdf(-4) + detail::normal_cdf(-5)), 1) < 0.3);

  bq::ProbabilityPlanner planner(bq::ThresholdSide::below, 0, normal);
  const Matrix near = bq::sobol_design(bq::Uniform{{-1, -1}, {1, 6}}, 24);
  planner.tell(near, values(margin, near));
  CHECK(!planner.has_probed());
  const Matrix probes = planner.ask(8);
  CHECK(values(margin, probes).minCoeff() < -1);
}

TEST_CASE("a steep limit behind a kink is not bridged by a smooth guess", "[active]") {
  // At these seeds the likeliest kernel is a smooth one, which is sure of 0.5 to 1.6 times the
  // truth.
  const std::uint64_t seed = GENERATE(7, 20, 28, 34);
  const problems::PublishedLimit limit = problems::hidden_plane(2);
  const bq::ActiveQuantity p =
      bq::probability_below(problems::turned_margin(limit, seed, true), 0, bq::Gaussian{{0, 0}, 1},
                            {.relative_tolerance = 0.1, .seed = seed});
  CHECK(gap(p.value / limit.probability, 1) < 0.2);
}

TEST_CASE("probes pass every flat limit that would matter", "[active]") {
  const Index dimension = GENERATE(1, 2, 3, 5, 8);
  const detail::StandardMeasure measure(
      detail::erase_measure(bq::Gaussian{Vector::Zero(dimension), 1}));
  const Matrix none(0, dimension);
  const Matrix corners = detail::Probes(measure, 1e-3, none, none, 4).of_cube(0);
  CHECK(corners.rows() <= 16);
  const Matrix normals = bq::Random(5).normals(2000, dimension).rowwise().normalized();
  const double least_reach = (normals * corners.transpose()).rowwise().maxCoeff().minCoeff();
  CHECK(detail::normal_cdf(-least_reach) < 2e-4);
  CHECK(detail::Probes(measure, 1e-3, corners, corners, 4).of_cube(0).rows() == 0);
}

TEST_CASE("a far run that fails by surprise is traced, or else warned of", "[active]") {
  // The second plane is as likely as the first, and so steep that no nearer value shows it.
  const Vector normal = Vector{{-0.2, 0.7, -0.6}}.normalized();
  const auto margin = [&](const Vector& x) {
    return std::min(3.5 - x[0], 20 * (3.5 - normal.dot(x)));
  };
  const bq::Gaussian inputs{{0, 0, 0}, 1};
  const double truth = 2 * detail::normal_cdf(-3.5);
  // About one search in twelve is still tracing it at the end, and rounding decides which.
  int close = 0;
  for (std::uint64_t seed = 0; seed < 4; ++seed) {
    const bq::ActiveQuantity p =
        bq::probability_below(margin, 0, inputs, {.max_evaluations = 80, .seed = seed});
    const bool is_close = gap(p.value / truth, 1) < 0.25;
    CHECK((is_close || warns(p.warnings, "not_settled")));
    close += is_close ? 1 : 0;
  }
  CHECK(close >= 2);

  bq::ProbabilityPlanner planner(bq::ThresholdSide::below, 0, inputs);
  const Matrix near = bq::sobol_design(bq::Uniform{{-2, -2, -2}, {4.5, 2, 2}}, 60);
  planner.tell(near, values(margin, near));
  CHECK(planner.estimate().warnings.empty());
  const Matrix far = 8 * normal.transpose();
  planner.tell(far, values(margin, far));
  CHECK(warns(planner.estimate().warnings, "not_settled"));
}

TEST_CASE("a search goes on if the function has no value at a remote probe", "[active]") {
  const auto margin = [](const Vector& x) { return x.norm() < 7.5 ? 3.5 - x[0] : std::nan(""); };
  const bq::ActiveQuantity p = bq::probability_below(margin, 0, bq::Gaussian{Vector::Zero(4), 1},
                                                     {.relative_tolerance = 0.1});
  CHECK(gap(p.value / detail::normal_cdf(-3.5), 1) < 0.05);
  CHECK(p.stopped == bq::Stop::relative_tolerance);
  CHECK(warns(p.warnings, "failed_runs"));

  const auto throwing = [&](const Vector& x) {
    return x.norm() < 7.5 ? margin(x) : throw std::runtime_error("diverged");
  };
  CHECK_ERROR("diverged. The search would go on if it returned NaN so far out",
              bq::probability_below(throwing, 0, bq::Gaussian{Vector::Zero(4), 1}));
}

TEST_CASE("fewer runs than a quadratic has terms can fix a sum of squares", "[active]") {
  // Half of a chi-square with 20 degrees of freedom is a gamma variable of shape 10.
  const bq::Gaussian normal{Vector::Zero(20), 1};
  const auto energy = [](const Vector& x) { return x.squaredNorm() / 2; };
  bq::ProbabilityPlanner planner(bq::ThresholdSide::below, marginal::gamma(10, 1).quantile(1e-4),
                                 normal);
  const Matrix x = bq::sobol_design(normal, 48);
  planner.tell(x, values(energy, x));
  CHECK(gap(planner.estimate().value / 1e-4, 1) < 0.1);
}

TEST_CASE("a search warns where scatter matters at the limit", "[active]") {
  const auto search = [](double noise) {
    bq::Random random(3);
    return bq::probability_below(
        [&](const Vector& x) { return 3 - x[0] + noise * random.normal(); }, 0, bq::Gaussian{0, 1},
        {.max_evaluations = 40});
  };
  // With that noise, a new run fails 2.7 times as often as the function beneath.
  CHECK(warns(search(0.5).warnings, "scatter"));
  CHECK_FALSE(warns(search(0.01).warnings, "scatter"));
}

TEST_CASE("a filter's three specifications, together and each alone", "[active]") {
  const problems::JointProblem filter = problems::low_pass_filter();
  const bq::ActiveQuantity p = bq::probability_outside(filter.outputs, filter.lower, filter.upper,
                                                       filter.measure, {.max_evaluations = 60});
  check_probability(p, filter.probability, 0.01);
  REQUIRE(p.limits.size() == 3);
  for (Index j = 0; j < 3; ++j) {
    check_probability(p.limits[j], filter.own_probabilities[j], 0.02);
  }
  CHECK(gap(Vector(p.outputs.row(59)), filter.outputs(p.x.row(59))) == 0);
}

TEST_CASE("outputs that are missing, unlimited or far from their limits", "[active]") {
  constexpr double none = detail::infinity;
  const bq::Gaussian normal{{0, 0}, 1};
  const std::vector lower{-3.0, -none, -none, -none};
  const std::vector upper{2.5, std::exp(3), none, 1e6};
  int calls = 0;
  const auto f = [&](const Vector& x) {
    return std::vector{x[0], ++calls % 4 == 0 ? std::nan("") : std::exp(x[1]), 1.0, x.sum()};
  };
  const auto first = bq::probability_outside(f, lower, upper, normal, {.max_evaluations = 20});
  const auto p =
      bq::probability_outside(f, lower, upper, normal, {.max_evaluations = 16, .known = first});
  const double own = detail::normal_cdf(-3) + detail::normal_cdf(-2.5);
  CHECK(p.outputs.rows() == 36);
  CHECK(gap(p.value / (1 - (1 - own) * detail::normal_cdf(3)), 1) < 0.02);
  CHECK((warns(p.warnings, "failed_runs") && warns(p.limits[1].warnings, "failed_runs")));
  check_probability(p.limits[0], own);
  CHECK((p.limits[2].interval().upper == 0 && p.limits[3].value < 1e-12));

  CHECK_ERROR("lower is 2 and upper is 1 for output 1",
              bq::probability_outside(f, {0, 2}, {1, 1}, normal));
  CHECK_ERROR("lower has 2 values", bq::probability_outside(f, {0, 0}, {1, 1, 1}, normal));
  CHECK_ERROR("0 finite limits", bq::probability_outside(f, -none, none, normal));
  CHECK_ERROR("returned 4 values", bq::probability_outside(f, {0, 0}, {1, 1}, normal));
  bq::ProbabilityPlanner planner({0, 0}, {1, 1}, normal);
  CHECK_ERROR("y is nan", planner.tell(row({0, 0}), row({std::nan(""), std::nan("")})));
  CHECK_ERROR("y is inf", planner.tell(row({0, 0}), row({1, none})));
}

TEST_CASE("a probability depends on the runs, not on how they were told", "[active]") {
  const problems::FailureProblem problem = problems::four_branches();
  for (const Index runs : {19, 27, 33}) {
    const bq::ActiveQuantity p = bq::probability_below(problem.margin, 0, problem.measure,
                                                       {.max_evaluations = runs, .seed = 4});
    bq::ProbabilityPlanner planner(0, detail::infinity, problem.measure, {.seed = 4});
    planner.tell(p.x, p.y);
    CHECK(planner.estimate().value == p.value);
    CHECK(planner.standing()->interval.upper == p.interval().upper);
  }
}

TEST_CASE("a sharp limit that is oblique to the inputs", "[active]") {
  const auto margin = [](const Vector& x) {
    return 2 - (0.6 * x[0] + 0.8 * x[1]) + std::pow(4 * (0.8 * x[0] - 0.6 * x[1]), 4);
  };
  check_probability(
      bq::probability_below(margin, 0, bq::Gaussian{{0, 0}, 1}, {.max_evaluations = 60}),
      problems::chance_beyond([](double a) { return 2 + std::pow(4 * a, 4); }));
}
