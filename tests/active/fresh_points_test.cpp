// Every planner, on every kind of measure, proposes only fresh and finite points of the measure.

#include <set>

#include "support/testing.hpp"

namespace {

using Membership = std::function<bool(const Vector&)>;

/// The number of points that it gave, in batches of random sizes of which some stay pending or
/// fail. The function is one that every model fits exactly.
template <class Planner>
Index distinct_points(Planner planner, const Membership& is_in, Index budget, std::uint64_t seed) {
  bq::Random random(seed);
  std::set<std::vector<double>> seen;
  while (std::ssize(seen) < budget) {
    Matrix x;
    try {
      x = planner.ask(std::min<Index>(1 + random() % (budget / 4), budget - std::ssize(seen)));
    } catch (const bq::MeasureUsedUp&) {
      break;
    }
    for (const auto& point : x.rowwise()) {
      CAPTURE(point, seen.size());
      REQUIRE(detail::all_finite(point));
      REQUIRE(is_in(point.transpose()));
      REQUIRE(seen.emplace(point.begin(), point.end()).second);
      if (const double luck = random.uniform(); luck < 0.05) {
        planner.tell_failed(point);
      } else if (luck > 0.15) {
        planner.tell(point, vec(-3 * point.sum()));
      }
    }
  }
  return std::ssize(seen);
}

template <class M>
void check_planners(const M& measure, const Membership& is_in, Index atoms = 1000) {
  constexpr Index budget = 48;
  const auto seed = static_cast<std::uint64_t>(atoms + measure.dimension());
  const Index expected = std::min(budget, atoms);
  CHECK(distinct_points(bq::Planner(measure, {.seed = seed}), is_in, budget, seed) == expected);
  CHECK(distinct_points(bq::EvidencePlanner(measure, {seed, budget}), is_in, budget, seed) ==
        expected);
  CHECK(distinct_points(bq::ProbabilityPlanner(bq::ThresholdSide::below, -2.7, measure, {seed}),
                        is_in, budget, seed) == expected);
}

bool is_in_unit_cube(const Vector& x) { return x.minCoeff() >= 0 && x.maxCoeff() <= 1; }

bool is_one_of(double value, std::initializer_list<double> values) {
  return std::count(values.begin(), values.end(), value) > 0;
}

}  // namespace

TEST_CASE("planners give fresh points of a continuous measure", "[active]") {
  const bq::Marginal unit = marginal::uniform(0, 1);
  const auto anywhere = [](const Vector&) { return true; };
  check_planners(unit_cube(1), is_in_unit_cube);
  check_planners(bq::Gaussian{0, Matrix{{1, 0.8}, {0.8, 1}}}, anywhere);
  check_planners(bq::Copula{{unit, marginal::beta(2, 5)}, Matrix{{1, 0.5}, {0.5, 1}}},
                 is_in_unit_cube);
  check_planners(bq::Mixture({bq::Uniform{0, 1}, bq::Uniform{2, 3}}), [](const Vector& x) {
    return is_in_unit_cube(x) || is_in_unit_cube(x.array() - 2);
  });
  check_planners(bq::Density{[](const Vector& x) { return x[0] < 0.8 ? x[0] : 0; }, 0, 1},
                 [](const Vector& x) { return x[0] > 0 && x[0] < 0.8; });
  const bq::Region triangle{Matrix{{0, 0}, {1, 0}, {0, 1}}};
  const auto is_in_triangle = [](const Vector& x) {
    return is_in_unit_cube(x) && x[0] + x[1] <= 1 + 1e-12;
  };
  check_planners(triangle, is_in_triangle);
  check_planners(bq::Joint(triangle, unit_cube(1)), is_in_triangle);
  check_planners(bq::Independent{unit, marginal::categorical({1, 0, 2})}, [](const Vector& x) {
    return is_in_unit_cube(x.head(1)) && is_one_of(x[1], {0, 2});
  });
}

TEST_CASE("planners use up a finite measure, to its lightest point, and say so", "[active]") {
  const bq::Marginal levels = marginal::discrete({0.1, 0.5, 0.7, 0.9, 2}, {1, 1, 1, 0, 1e-9});
  const auto are_levels = [](const Vector& x) {
    return std::all_of(x.begin(), x.end(), [](double value) {
      return is_one_of(value, {0.1, 0.5, 0.7, 2});
    });
  };
  check_planners(bq::Independent{levels, levels}, are_levels, 16);
  check_planners(bq::Copula{{levels, levels}, Matrix{{1, 0.3}, {0.3, 1}}}, are_levels, 16);
  check_planners(
      bq::Mixture({bq::Independent{levels}, bq::Independent{marginal::discrete({0.5, 3})}}),
      [&](const Vector& x) { return are_levels(x) || x[0] == 3; }, 5);

  const Matrix sample = bq::sobol_design(unit_cube(2), 30);
  Vector weights = Vector::Ones(30);
  weights.tail(2) << 1e-9, 0;
  check_planners(
      bq::Samples(sample, weights),
      [&](const Vector& x) {
        return (sample.topRows(29).rowwise() - x.transpose()).rowwise().norm().minCoeff() == 0;
      },
      29);

  const bq::Independent die{marginal::discrete({1, 2, 3, 4, 5, 6})};
  const auto all = bq::integrate([](const Vector& x) { return x[0] * x[0]; }, die);
  CHECK(all.stopped == bq::Stop::measure_used_up);
  CHECK(all.n == 6);
  CHECK(holds(all, 91.0 / 6));
  CHECK(all.sd < 1e-3);
  CHECK(warns(all, "measure_used_up"));

  bq::Planner noisy(die, {.noise_variance = 1});
  double total = 0;
  for (int run = 0; run < 60; ++run) {
    total += noisy.ask()(0, 0);
  }
  CHECK(gap(total / 60, 3.5) < 0.3);
}

TEST_CASE("an exact fit still gives fresh points", "[active]") {
  const Matrix x = bq::sobol_design(unit_cube(1), 64);
  bq::Planner planner(unit_cube(1));
  planner.tell(x, Vector(x.array().exp()));
  const Matrix next = planner.ask(400);
  std::set<double> distinct(x.data(), x.data() + x.size());
  distinct.insert(next.data(), next.data() + next.size());
  CHECK(distinct.size() == 464);
  CHECK(is_in_unit_cube(next));
}

TEST_CASE("a planner's estimate on a lattice is that of integrate", "[active]") {
  const Matrix x = bq::lattice_design(unit_cube(2), 128);
  const Vector y = (x.col(0) - x.col(1)).cwiseAbs();
  bq::Planner planner(unit_cube(2));
  planner.tell(x, y);
  const bq::Estimate direct = bq::integrate(x, y, unit_cube(2));
  CHECK(planner.estimate().mean == direct.mean);
  CHECK(planner.estimate().sd == direct.sd);
}
